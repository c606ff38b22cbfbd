import pytest

from companion.core.errors import Refusal
from companion.core.files import load_tables
from companion.play import catalog
from tests.support.cli import companion


@pytest.mark.parametrize("game", ["brokers", "gossip", "reign", "silvereye"])
def test_every_game_refuses_an_absurd_number_of_games(game):
    assert companion("simulate", game, "-n", "1000000000000").code != 0
    module = catalog.module(game, "simulate")
    with pytest.raises(Refusal, match="at most 20,000,000"):
        module.run(load_tables(catalog.game(game)), n=10**12)
