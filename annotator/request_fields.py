"""The values that a browser's requests may hold. The routes check them, and name the field that is wrong."""

from typing import Annotated

from pydantic import Field

MOST_PHOTOS = 1_000_000

PhotoId = Annotated[int, Field(ge=1, lt=2**63)]
PhotoIds = Annotated[list[PhotoId], Field(max_length=MOST_PHOTOS)]
ClientId = Annotated[str, Field(min_length=1, max_length=100)]
"""Of a project, a tab or an action."""
Version = Annotated[int, Field(ge=0, lt=2**63)]
"""Of the ledger."""
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Limit = Annotated[int, Field(ge=1, le=MOST_PHOTOS)]
