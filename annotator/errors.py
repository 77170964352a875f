"""The one error that users see."""

from collections.abc import Mapping
from typing import TypeVar

from annotator.wording import shortened

Member = TypeVar("Member")
_LONGEST_LINE = 800
"""Only a quotation makes a line longer. The cause stands before it and the way out after it, so both stay."""


class AnnotatorError(Exception):
    """A fault that the user can mend. Its message names the cause and the way out, and is shown without a traceback."""

    def __init__(self, message: str, *, in_terminal: str = "") -> None:
        """Pages show the message too, so advice that names a flag or a command goes `in_terminal`."""
        super().__init__("\n".join(shortened(line, _LONGEST_LINE) for line in message.split("\n")))
        self.in_terminal = in_terminal


def member(family: Mapping[str, Member], name: str, kind: str) -> Member:
    """Look a name up in a registry; an unknown one lists the rest."""
    if name not in family:
        raise AnnotatorError(f"There is no {kind} called {name!r}. Choose one of: {', '.join(family)}.")
    return family[name]
