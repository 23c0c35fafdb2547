"""Keeps a long-lived process from holding on to what its largest check once needed."""

import ctypes

# Only glibc has it, and only glibc keeps freed memory for each thread that has ever run.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


def give_back() -> None:
    if _trim:
        _trim(0)
