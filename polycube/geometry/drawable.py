"""Lets values show themselves without knowing the layers that draw them."""

from polycube import showing


class Drawable:
    def __str__(self) -> str:
        return showing.show("text", self)

    def _repr_svg_(self) -> str:
        return showing.show("svg", self)
