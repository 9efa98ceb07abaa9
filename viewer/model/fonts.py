"""The typeface of all lettering: DejaVu Sans, which comes with Matplotlib and so looks the same everywhere."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from PIL import ImageFont


def font_file(bold: bool = False) -> Path:
    return Path(str(files("matplotlib")), "mpl-data/fonts/ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@lru_cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(bold), size)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"
