"""How the names of files and folders are compared."""

import unicodedata


def folded(name: str) -> str:
    """A name without its case, and with accents stored one way whichever system wrote it."""
    return unicodedata.normalize("NFC", name).casefold()
