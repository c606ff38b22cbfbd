import pytest

from companion.core.sheets import parse_delimited
from companion.saves import Session
from tests.games.gossip.court import ROSTER


@pytest.fixture
def session(tmp_path):
    players = parse_delimited(ROSTER, "roster.csv")
    with Session.create(tmp_path / "court.companion", "gossip", seed=1, players=players) as created:
        yield created
