from companion import outcomes

from .game import attempt


def dare_odds(tables, die):
    return outcomes(lambda chance: attempt(tables, die, chance))
