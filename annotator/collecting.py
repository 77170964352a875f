"""Keep Python's garbage collector from searching objects that are all meant to stay."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def paused_collector() -> Iterator[None]:
    """For making very many objects at once, which would otherwise be searched for cycles again and again."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
