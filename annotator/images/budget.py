"""Share memory among the photos that are being decoded, so that a large one waits its turn."""

import contextlib
import mmap
import os
import threading
from collections.abc import Iterator

from filelock import FileLock

from annotator.errors import AnnotatorError
from annotator.locations import user_cache

_SHARED_BYTES = 200 * 10**6 * min(os.cpu_count() or 1, 5)
_SPARE_BYTES = 100 * 10**6
"""What a decoder must leave to the rest of the program."""
_ADVICE = "Close other programs or save a smaller copy, then try again."


class LackOfMemory(AnnotatorError):
    """A photo that may well be sound cannot be decoded just now."""

    def __init__(self, need: float | None = None) -> None:
        amount = f", which can take {need / 10**9:.1f} GB" if need and need > _SPARE_BYTES else ""
        super().__init__(f"There was not enough memory to decode the photo{amount}. {_ADVICE}")


class Budget:
    """Bytes that photos share. One that needs more than all of them is decoded beside the others, but one at a time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._free = size
        self._freed = threading.Condition()
        self._large_photo = threading.Lock()

    def turn(self, need: int) -> contextlib.AbstractContextManager[None]:
        return self._share(need) if need <= self._size else self._alone()

    @contextlib.contextmanager
    def _share(self, need: int) -> Iterator[None]:
        with self._freed:
            self._freed.wait_for(lambda: self._free >= need)
            self._free -= need
        try:
            yield
        finally:
            with self._freed:
                self._free += need
                self._freed.notify_all()

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        with self._large_photo, contextlib.ExitStack() as locks:
            # Workers in other processes draw on the same memory. A cache that cannot be written must not stop us.
            with contextlib.suppress(OSError, NotImplementedError):
                locks.enter_context(FileLock(user_cache() / "large-photo.lock"))
            yield


_BUDGET = Budget(_SHARED_BYTES)


class Reservation(contextlib.ExitStack):
    """One photo's part of the budget, until the `with` block ends."""

    _held = 0

    def take(self, need: float) -> None:
        """Wait until the photo may use this many bytes in all."""
        if need <= self._held:
            return
        self.close()  # two photos that each held some and waited for more could wait for ever
        self.enter_context(_BUDGET.turn(int(need)))
        _require(int(need))
        self._held = int(need)


def _require(need: int) -> None:
    """Ask the system beforehand: short of memory, some decoders report damage, and one ends the process."""
    try:
        mmap.mmap(-1, need + _SPARE_BYTES, access=mmap.ACCESS_COPY).close()  # untouched pages cost nothing
    except (OSError, OverflowError) as error:
        raise LackOfMemory(need) from error
