"""How long some work takes, by counting and never by the clock, so that a seed fixes the result."""

import sys
from collections.abc import Callable
from math import log2
from typing import Any

#: About what a line of Python takes on a laptop.
_SECONDS_A_LINE = 1.4e-7


def seconds_for(work: Callable[[], object]) -> float:
    """It runs twice, and must do the same each time. The first fills any caches."""
    lines = 1

    def count(frame: object, event: str, argument: object) -> Any:
        nonlocal lines
        lines += 1
        return count

    work()
    debugger = sys.gettrace()
    sys.settrace(count)
    try:
        work()
    finally:
        sys.settrace(debugger)
    # Coarse steps hide the few lines that run by themselves, as when garbage is collected.
    return float(2 ** (round(3 * log2(lines)) / 3)) * _SECONDS_A_LINE
