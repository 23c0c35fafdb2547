"""Whether a reader can see a run of text, given how it is formatted."""

import re
from enum import Enum, auto
from typing import NamedTuple

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
SMALLEST_POINTS = 3.5
_LEAST_CONTRAST = 24
_LENGTH = re.compile(r"(-?(?:\d+(?:\.\d+)?|\.\d+))([a-z%]*)")
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "pc": 12, "rem": 12, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72}
_HEX = re.compile("#?([0-9a-fA-F]{6})")


class Hiding(Enum):
    TAKES_ROOM = auto()
    """Drawn in the colour of the paper, so a reader sees a gap."""
    TAKES_NO_ROOM = auto()


class Look(NamedTuple):
    hidden: bool = False
    points: float = 12
    colour: Colour | None = None
    """None is the automatic colour, which always stands out."""
    background: Colour | None = WHITE
    """None is unknown, such as a picture. Any text on it is taken as visible."""

    @property
    def hiding(self) -> Hiding | None:
        if self.hidden or self.points < SMALLEST_POINTS:
            return Hiding.TAKES_NO_ROOM
        if self.colour and self.background and blends(self.colour, self.background):
            return Hiding.TAKES_ROOM
        return None


def blends(colour: Colour, background: Colour) -> bool:
    return all(abs(own - behind) < _LEAST_CONTRAST for own, behind in zip(colour, background, strict=True))


def hex_colour(value: str | None) -> Colour | None:
    if not value or not (found := _HEX.fullmatch(value)):
        return None
    red, green, blue = bytes.fromhex(found[1])
    return red, green, blue


def length_in_points(length: str, whole: float = 12) -> float | None:
    """A length with its unit, as CSS and OpenDocument write it. Relative lengths are shares of `whole`."""
    found = _LENGTH.fullmatch(length.strip().lower())
    if not found:
        return None
    unit = {"%": whole / 100, "em": whole}.get(found[2]) or _POINTS.get(found[2])
    return None if unit is None else float(found[1]) * unit
