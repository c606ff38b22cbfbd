import pytest

from companion.saves import Session


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "night.companion", "freeplay", seed=1) as created:
        yield created
