"""A damaged save is refused, or reads exactly as it did."""

import random
from collections import Counter

import pytest

from companion.core.commands import Command
from companion.core.errors import SaveError
from companion.core.events import GM, PUBLIC
from companion.saves import Session

PAGE = 4096


def played(path, rounds, notes=0):
    luck = random.Random(1)
    with Session.create(path, "gossip", seed=1) as session:
        first = session.position().players[0]
        for _ in range(rounds):
            session.do(["rumour", "kaitain", f"player={first}", "legions=3"])
            session.do("roll 2d6", seat=first)
            session.do("end-round")
        session.do_all([Command(("note", luck.randbytes(1000).hex())) for _ in range(notes)])
        session.do("roll d20", seat=first)
        session.undo()
    return path


def readings(session):
    """Each thing that anyone is shown, apart, so that one refusal cannot hide a misreading elsewhere."""
    seats = [GM, PUBLIC, *session.position().players]
    yield lambda: (session.tokens(), session.title, session.revision, session.can_redo())
    yield lambda: session.can_undo() and session.plan("undo").seen_by
    yield session.rolls
    yield lambda: [str(roll) for roll in session.preview("roll 2d6", seat=seats[2]).rolls]
    yield lambda: [str(roll) for roll in session.preview("end-round").rolls]
    for seat in seats:
        yield lambda seat=seat: (seat, session.view(seat), session.notices(seat))
        yield lambda seat=seat: session.log(seat)
        yield lambda seat=seat: session.log(seat, kinds=["roll", "round"], last=5)


def read(path):
    with Session(path, check=False) as session:
        return [reading() for reading in readings(session)]


def judge(path, *sound):
    """Fail on a misreading, and say who refused the file, if anyone."""
    refused = False
    try:
        with Session(path, check=False) as session:
            got = []
            for reading in readings(session):
                try:
                    got.append(reading())
                except SaveError:
                    got.append(SaveError)
            assert any(
                all(new in (old, SaveError) for new, old in zip(got, whole, strict=True)) for whole in sound
            )
            refused = SaveError in got
    except SaveError:
        refused = True
    try:
        with Session(path) as session:
            session.verify()
    except SaveError:
        return "refused on reading" if refused else "refused by check"
    assert not refused, "check passed a file that cannot be read"
    return "harmless"


@pytest.mark.parametrize(
    ("flips", "notes"),
    [(40, 0), pytest.param(500, 0, marks=pytest.mark.slow), pytest.param(500, 200, marks=pytest.mark.slow)],
)
def test_no_flipped_bit_is_misread(tmp_path, flips, notes):
    path, luck, verdicts = played(tmp_path / "save", 6, notes), random.Random(flips + notes), Counter()
    data, sound = path.read_bytes(), read(path)
    assert (len(data) > 1_000_000) == bool(notes)
    for _ in range(flips):
        spoilt = bytearray(data)
        spoilt[luck.randrange(len(data))] ^= 1 << luck.randrange(8)
        path.write_bytes(spoilt)
        verdicts[judge(path, sound)] += 1
    print(len(data), "bytes:", dict(verdicts))
    assert verdicts["refused on reading"]
    assert verdicts["harmless"]


def test_every_byte_of_the_head_and_the_seed_is_guarded(tmp_path):
    data = (path := played(tmp_path / "save", 1)).read_bytes()
    row = data.index(b"gossip1", PAGE, 2 * PAGE)
    for place in range(row, 2 * PAGE):
        path.write_bytes(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :])
        with pytest.raises(SaveError, match="damaged"):
            Session(path, check=False)


def test_a_copy_made_in_mid_write_without_its_journal_is_not_misread(tmp_path):
    path, luck = played(tmp_path / "save", 3), random.Random(1)
    old, before = path.read_bytes(), read(path)
    with Session(path) as session:
        session.do("end-round")
    new, after = path.read_bytes(), read(path)
    changed = [at for at in range(0, len(new), PAGE) if old[at : at + PAGE] != new[at : at + PAGE]]
    in_order = [changed[:count] for count in range(1, len(changed))]
    verdicts = set()
    for written in in_order + [luck.sample(changed, len(changed) // 2) for _ in range(8)]:
        torn = bytearray(old.ljust(len(new), b"\0"))
        for at in written:
            torn[at : at + PAGE] = new[at : at + PAGE]
        path.write_bytes(torn)
        verdicts.add(judge(path, before, after))
    assert "refused on reading" in verdicts
