"""Fragments of SVG that know their size, and ways to set them together."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

INK, FAINT = "#1d2638", "#5b667c"
_BORDER = 18


class Figure(NamedTuple):
    width: float
    height: float
    body: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({short(x)} {short(y)})">{self.body}</g>'


def short(number: float) -> str:
    return f"{round(number, 2):.10g}"


def plain(words: str) -> str:
    """Users' text, escaped, and without the characters that XML cannot hold."""
    return escape("".join(letter if letter.isprintable() else " " for letter in words))


def text(x: float, y: float, words: str, size: float, colour: str, bold: bool = True) -> str:
    """Centred on a point."""
    place = f'x="{short(x)}" y="{short(y + size * 0.36)}" font-size="{short(size)}"'
    return f'<text {place} fill="{colour}"' + ' font-weight="bold"' * bold + f">{plain(words)}</text>"


def words(line: str, size: float = 13, colour: str = FAINT, bold: bool = False) -> Figure:
    width = len(line) * size * (0.68 if bold else 0.6)
    return Figure(width, size * 1.5, text(width / 2, size * 0.75, line, size, colour, bold))


def column(figures: Sequence[Figure], gap: float = 6) -> Figure:
    """Each centred beneath the last."""
    width, y, body = max(figure.width for figure in figures), 0.0, []
    for figure in figures:
        body.append(figure.at((width - figure.width) / 2, y))
        y += figure.height + gap
    return Figure(width, y - gap, "\n".join(body))


def flow(figures: Sequence[Figure], width: float = 900, gap: float = 24) -> Figure:
    """In rows that share a bottom line, and wrap at `width`."""
    rows: list[list[Figure]] = [[]]
    for figure in figures:
        if rows[-1] and sum(other.width + gap for other in rows[-1]) + figure.width > width:
            rows.append([])
        rows[-1].append(figure)
    return column([_row(row, gap) for row in rows], gap)


def document(figure: Figure, title: str) -> str:
    width, height = short(figure.width + 2 * _BORDER), short(figure.height + 2 * _BORDER)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="DejaVu Sans, Verdana, sans-serif" text-anchor="middle" stroke-linejoin="round" '
        f'stroke-linecap="round" role="img">\n<title>{plain(title)}</title>\n'
        f'<rect width="{width}" height="{height}" rx="10" fill="#ffffff"/>\n{figure.at(_BORDER, _BORDER)}\n</svg>\n'
    )


def _row(figures: Sequence[Figure], gap: float) -> Figure:
    height, x, body = max(figure.height for figure in figures), 0.0, []
    for figure in figures:
        body.append(figure.at(x, height - figure.height))
        x += figure.width + gap
    return Figure(x - gap, height, "\n".join(body))
