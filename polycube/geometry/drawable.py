"""Lets values show themselves. The drawing code lives in higher layers and is imported only when asked for."""


class Drawable:
    def __str__(self) -> str:
        from polycube.formats.text import drawing as text

        return text.draw(self)

    def _repr_svg_(self) -> str:
        from polycube.viewer.notebook import to_svg

        return to_svg(self)
