"""The colours, dashes and markers of curves."""

from dataclasses import dataclass

# Each is readable on the light and on the dark background.
TEAL = "#14958a"
GREY = "#8b9296"
PALETTE = [TEAL, "#d9772b", "#7b6fde", "#e0609f", "#2794da", "#8a9525"]
PALETTE += ["#d63a3a", "#96664a", "#b53fc9", "#2ba33c", "#b08b00", "#3563d9"]
_MARKERS = "os^Dv<P>*hXp"
# Seven patterns and twelve colours come back to the same pair only after 84 lines.
_DASHES = [(), (10, 3), (2, 2), (9, 3, 2, 3), (4, 2), (8, 2, 2, 2, 2, 2), (2, 6)]
DASHED = (5, 4)


@dataclass(frozen=True)
class Line:
    """How a series is drawn, and its name in the legend. `dashes` are lengths of ink and of gap, in turn."""

    name: str
    colour: str
    dashes: tuple[int, ...] = ()
    marker: str = "o"


def numbered_line(name: str, number: int) -> Line:
    look = number % len(PALETTE)
    return Line(name, PALETTE[look], _DASHES[number % len(_DASHES)], _MARKERS[look])
