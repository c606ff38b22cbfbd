import pytest

from companion.saves import Session


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "game", "brokers", seed=1, settings={"voting": "yes"}) as session:
        yield session
