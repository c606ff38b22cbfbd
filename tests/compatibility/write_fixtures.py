"""Write a save of each game in today's format, and what it shows. Run it until that format is released.

python -m tests.compatibility.write_fixtures
"""

import gzip
import json
import random
import tempfile
from pathlib import Path

from companion.core.events import GM, PUBLIC
from companion.play import catalog
from companion.saves import Session
from companion.saves.database import FORMAT_VERSION
from companion.testing.random_play import random_step

FOLDER = Path(__file__).with_name(f"format-{FORMAT_VERSION}")
RANDOM_STEPS = 30


def play(session):
    """Play some of everything, leave one step to redo, and return how many are in force."""
    first = session.position().players[0]
    session.do(["shelf", "add", "d4,Weather\n1-2,Rain\n3,Fog\n4,Sun", "name=Weather.csv"])
    session.do(["draw", "Weather", f"to={first}", "replace=no"])
    session.do("note This one is taken back.")
    session.do("roll 2d6 to=gm", seat=first, dice=[4, 5])
    session.carry_out(session.plan("undo-mine"))
    session.reissue(first)
    luck = random.Random(2)
    steps = 3 + sum(bool(random_step(session, luck)) for _ in range(RANDOM_STEPS))
    session.do("roll d20", seat=session.position().players[0])
    session.undo()
    return steps


def write(game, scratch):
    with Session.create(scratch / game, game, seed=2, title=f"Friday: {game} #2") as session:
        steps = play(session)
        seats = {
            seat: {
                "view": session.view(seat),
                "log": [entry.text for entry in session.log(seat)],
                "notices": session.notices(seat),
            }
            for seat in (GM, PUBLIC, *session.position().players[:3])
        }
        shown = {"steps": steps, "tokens": session.tokens(), "shelf": ["Weather"], "seats": seats}
    (FOLDER / f"{game}.companion.gz").write_bytes(gzip.compress(session.path.read_bytes(), mtime=0))
    (FOLDER / f"{game}.json").write_text(json.dumps(shown, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for game in catalog.PACKAGES:
            write(game, Path(scratch))
