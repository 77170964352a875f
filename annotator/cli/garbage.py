"""Settings of the process's memory that suit large projects."""

import ctypes
import gc
import platform

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_GLIBC_TRIM_THRESHOLD = -1
_GLIBC_MMAP_THRESHOLD = -3
_GLIBC_ARENA_MAX = -8
_LARGE_BYTES = 4_000_000


def collect_less_often() -> None:
    """At Python's own pace, the rows of a large project are searched for garbage again and again as they are read."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def return_large_arrays() -> None:
    """Have freed arrays go back to the system. glibc would keep them for each thread, some 400 MB in a busy app."""
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(_GLIBC_MMAP_THRESHOLD, _LARGE_BYTES)
        set_option(_GLIBC_TRIM_THRESHOLD, 4 * _LARGE_BYTES)
        set_option(_GLIBC_ARENA_MAX, 2)
