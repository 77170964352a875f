"""Numbers and quotations in words, for the command line and the pages."""


class Noun(str):
    """A word that knows its plural: f"{noun}", f"{noun.plural}", f"{noun.plural.capitalize()}"."""

    @property
    def plural(self) -> str:
        return self + ("es" if self.endswith("ss") else "s")


KEYWORD = Noun("keyword")
CLASS = Noun("class")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else Noun(noun).plural}"


def percentage(share: float) -> str:
    """Rounded down to a tenth, so that what is short of a goal never reads as reaching it."""
    return f"{int(1000 * share + 1e-6) / 10:g}%"


def duration(seconds: float) -> str:
    if seconds > 5400:
        return f"{seconds / 3600:.1f} h"
    if seconds > 90:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.0f} s"


def shortened(text: str, most: int = 60) -> str:
    """A text of at most this many characters. A longer one loses its middle."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"
