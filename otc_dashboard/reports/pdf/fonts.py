"""The fonts that the install brings, and text made fit to print in them."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

import typst

FAMILIES = {
    "Source Sans 3": "fontpkg_source_sans_3",
    "Noto Sans Arabic": "fontpkg_noto_sans_arabic",
    "Noto Sans Devanagari": "fontpkg_noto_sans_devanagari",
    "Noto Sans Thai": "fontpkg_noto_sans_thai",
    "Noto Sans CJK JP": "noto_cjk_sans_jp_regular",
}
"""Each family and its package, in the order in which they are tried."""

_LONG_WORD = re.compile(r"[!-~¡-ԯ]{20}(?=[!-~¡-ԯ]{10})")
_MAY_BREAK = "\u200b"


@cache
def fonts() -> typst.Fonts:
    """The system's fonts are left out, so that a report is the same everywhere."""
    folders = [str(files(package)) for package in FAMILIES.values()]
    return typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=folders)


@cache
def _letters(family: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    path = next(font.path for font in fonts().fonts() if font.family == family and font.style == "normal")
    with TTFont(path, lazy=True) as font:
        return frozenset(font.getBestCmap())


def _prints(letter: str) -> bool:
    """Typst draws a box, with no warning, for a letter that no font has."""
    if unicodedata.category(letter) == "Cf":
        return True
    return any(ord(letter) in _letters(family) for family in FAMILIES)


class Speller:
    """Spells what no font has in Latin letters, and remembers whether it had to."""

    def __init__(self) -> None:
        self.respelt = False

    def __call__(self, text: str) -> str:
        if not (text.isascii() and text.isprintable()):
            text = "".join(map(self._letter, unicodedata.normalize("NFC", text)))
        return _LONG_WORD.sub(rf"\g<0>{_MAY_BREAK}", text)

    def _letter(self, letter: str) -> str:
        if unicodedata.category(letter) in ("Cc", "Zl", "Zp"):
            return " "
        if _prints(letter):
            return letter
        from anyascii import anyascii

        self.respelt = True
        return anyascii(letter) or ("" if unicodedata.category(letter).startswith("M") else "?")
