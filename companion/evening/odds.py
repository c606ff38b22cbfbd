"""A roll's odds in a few words.

Run as a program, this answers a JSON list of questions, so that a player's page need not load the
libraries that exact odds take.
"""

import json
import sys
from functools import lru_cache

from companion.core.errors import CompanionError
from companion.core.numbers import decimal_text, percent

#: An expression, its dialect, and the values of its parameters.
FilledRoll = tuple[str, str, tuple[tuple[str, int], ...]]
NO_ODDS = "no exact odds"


@lru_cache(maxsize=512)
def brief(question: FilledRoll) -> str:
    from companion.dice.exact.distribution import distribution

    expression, dialect, values = question
    try:
        odds = distribution(expression, dict(values), dialect=dialect)
    except CompanionError:
        return NO_ODDS
    if not odds.is_numeric:
        return odds.summary
    if odds.is_test:
        return f"{percent(odds.mean)} yes"
    return f"mean {decimal_text(odds.mean)}, {odds.totals[0]} to {odds.totals[-1]}"


if __name__ == "__main__":
    asked = [(*texts, tuple(map(tuple, values))) for *texts, values in json.load(sys.stdin)]
    json.dump([brief(question) for question in asked], sys.stdout)
