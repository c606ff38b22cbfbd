from companion import outcomes
from tests.example.bluff.game import dare


def dare_odds(tables, die):
    return outcomes(lambda chance: dare(tables, die, chance))
