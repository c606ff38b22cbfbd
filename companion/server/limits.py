"""What one seat may ask of the players' server, over all of its pages together. The GM has no limits."""

import time
from collections.abc import Callable
from dataclasses import dataclass

MINUTE, HOUR = 60, 3600
PAGES_PER_LINK = 4
#: A whole table may share the public link, so it has this many seats' worth of everything.
SHARES_OF_PUBLIC_LINK = 4
#: In bytes as sent, with whatever was typed, pasted or uploaded.
LARGEST_PRESS = 100_000
#: For what is no press, such as the memory that a page brings back after a reload.
LARGEST_MESSAGE = 1_000_000
TOO_LARGE = f"That is too much to send at once, so it was not sent. The most is {LARGEST_PRESS // 1000} kB."
FOR_PAGES = {"press": LARGEST_PRESS, "message": LARGEST_MESSAGE, "tooLarge": TOO_LARGE}


@dataclass(frozen=True)
class Rate:
    """`most` may be spent at once, and comes back evenly over `seconds`."""

    most: int
    seconds: int
    words: str


LOADS = Rate(20, MINUTE, "page loads a minute")
PRESSES = Rate(120, MINUTE, "presses a minute")
PRESSES_IN_AN_HOUR = Rate(2000, HOUR, "presses an hour")
PRESSED_BYTES = Rate(2_000_000, HOUR, "bytes of text an hour")
#: An open page sends 30 a minute by itself.
MESSAGES = Rate(1200, MINUTE, "messages a minute")
MESSAGE_BYTES = Rate(30_000_000, MINUTE, "bytes a minute")
CONNECTIONS = Rate(120, MINUTE, "connections a minute")


class OverLimit(Exception):
    def __init__(self, rate: Rate, shares: int, wait: float) -> None:
        #: Whole seconds until the same request would be let through.
        self.wait = int(wait) + 1
        super().__init__(f"This link has passed its limit of {rate.most * shares:,} {rate.words}.")


class Allowance:
    """What is left to one link of each rate."""

    def __init__(self, shares: int = 1, clock: Callable[[], float] = time.monotonic) -> None:
        self.pages = PAGES_PER_LINK * shares
        self._shares, self._clock = shares, clock
        self._whole_again: dict[Rate, float] = {}

    def is_whole(self) -> bool:
        return all(moment <= self._clock() for moment in self._whole_again.values())

    def spend(self, costs: dict[Rate, int]) -> None:
        """Spend all of these, or raise `OverLimit` and spend none."""
        now = self._clock()
        owed = {
            rate: max(0, self._whole_again.get(rate, now) - now)
            + cost * rate.seconds / (rate.most * self._shares)
            for rate, cost in costs.items()
        }
        worst = max(owed, key=lambda rate: owed[rate] - rate.seconds)
        if owed[worst] > worst.seconds:
            raise OverLimit(worst, self._shares, owed[worst] - worst.seconds)
        self._whole_again |= {rate: now + seconds for rate, seconds in owed.items()}
