"""Times, deadlines, news to post and backups."""

import datetime
import gzip
import threading
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from companion.core.errors import Refusal
from companion.saves import Session, deadlines, timeline
from companion.saves.posting import DISCORD_LENGTH
from tests.support.cli import companion

FORMAT_1 = Path(__file__).parents[1] / "compatibility" / "format-1"


@pytest.fixture
def clock(monkeypatch):
    class Clock(datetime.datetime):
        hour_now = 9

        @classmethod
        def now(cls, tz=None):
            return cls(2030, 5, 1, cls.hour_now, tzinfo=datetime.UTC)

    monkeypatch.setattr(timeline.datetime, "datetime", Clock)
    monkeypatch.setattr(deadlines, "datetime", Clock)
    return Clock


def at(hour):
    return datetime.datetime(2030, 5, 1, hour, tzinfo=datetime.UTC)


def news(session, *options):
    return companion("news", session.path, "--json", *options).json["parts"]


def test_a_seat_has_the_times_of_its_own_lines_and_of_no_hidden_step(session, clock):
    for clock.hour_now, words, seat in [
        (10, "note hush", "gm"),
        (11, "roll d6", "Ilse"),
        (12, "note x", "gm"),
    ]:
        session.do(words, seat=seat)
    clock.hour_now = 13
    session.undo()
    session.carry_out(session.plan("undo-mine"))
    times = companion("show", session.path, "--seat", "Ilse", "--times", "--json").json["times"]
    assert times[1:] == [at(11).isoformat()]


def test_an_old_save_has_no_times_and_its_backup_is_as_old(tmp_path):
    (path := tmp_path / "old.companion").write_bytes(
        gzip.decompress((FORMAT_1 / "gossip.companion.gz").read_bytes())
    )
    before, copy = path.read_bytes(), Path(companion("backup", path, "--json").json["backup"])
    assert (path.read_bytes(), int.from_bytes(copy.read_bytes()[60:64])) == (before, 1)
    with Session(copy) as old:
        assert {entry.time for entry in old.log()} == {""}


def test_a_deadline_is_public_and_can_be_moved_undone_and_lifted(session, clock):
    session.deadlines.set(at(12), "orders")
    assert session.log("Ilse")[-1].text == "Deadline for orders: Wednesday 1 May 2030, 12:00 (UTC+00:00)."
    session.deadlines.set(at(14))
    assert session.plan("undo").name.startswith("Deadline: Wednesday 1 May 2030, 14:00")
    session.undo()
    assert session.deadlines.current() == deadlines.Deadline(at(12), "orders")
    session.deadlines.lift()
    assert session.deadlines.current() is None
    with pytest.raises(Refusal, match="already passed"):
        session.deadlines.set(at(8))


def test_a_deadline_that_has_passed_goes_when_the_round_does(tmp_path, clock):
    with Session.create(tmp_path / "court", "gossip", seed=1) as court:
        court.deadlines.set(at(12))
        court.do("roll d6", seat="Isolde")
        clock.hour_now = 13
        assert (court.deadlines.current().due, court.deadlines.awaited()) == (
            at(12),
            court.position().players[1:],
        )
        court.do("end-round without-attacks")
        assert (court.deadlines.current(), court.deadlines.awaited()) == (None, court.position().players)


def test_a_deadline_ends_with_its_week_even_if_its_time_has_not_come(tmp_path, clock):
    with Session.create(tmp_path / "court", "gossip", seed=1) as court:
        court.deadlines.set(at(20))
        court.do("end-round without-attacks")
        assert court.deadlines.current() is None
        court.undo()
        assert court.deadlines.current().due == at(20)


def test_without_rounds_a_deadline_stands_until_the_game_is_over(session, tmp_path, clock):
    session.deadlines.set(at(20))
    session.do("join Ada")
    assert session.deadlines.current().due == at(20)
    with Session.create(tmp_path / "pig", "pig", settings={"goal": 5}) as pig:
        pig.deadlines.set(at(20))
        pig.do("roll", dice=[1])
        assert pig.deadlines.current().due == at(20)
        pig.do("roll", dice=[6])
        assert pig.deadlines.current() is None


def test_putting_a_deadline_off_keeps_who_has_acted_and_the_next_one_starts_afresh(session, clock):
    session.deadlines.set(at(10))
    session.do("roll d6", seat="Marlow")
    session.deadlines.set(at(11))
    assert session.deadlines.awaited() == ["Ilse", "Odile", "Tancred"]
    clock.hour_now = 12
    session.deadlines.set(at(20))
    assert "Marlow" in session.deadlines.awaited()


def test_in_brokers_a_pass_is_acting_and_a_roll_is_not(tmp_path):
    with Session.create(tmp_path / "court", "brokers", seed=1) as court:
        first, second, *others = court.position().players
        court.do("pass", seat=first)
        court.do("roll d6", seat=second)
        assert companion("deadline", court.path, "--json").json["awaited"] == [second, *others]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Friday", "not a date"),
        ("2030-05-01", "not a date"),
        ("2030-10-27 02:30", "clocks"),
        ("2030-03-31 02:30", "clocks"),
    ],
)
def test_a_time_that_is_unclear_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        deadlines.read_time(text, ZoneInfo("Europe/Berlin"))


def test_news_holds_only_what_is_new_to_that_seat(session):
    assert "At the table" in news(session)[0]
    assert news(session) == []
    session.do("roll 1d1 to=Ilse for=Whisper")
    session.do("join [b]Ada")
    assert news(session, "--format", "bbcode", "--preview") == [
        "[b]Dice & Tables: 5 players[/b]\n[list]\n[*][\u200bb]Ada joins the table.\n[/list]"
    ]
    (private,) = news(session, "--seat", "Ilse", "--private")
    assert ("Whisper" in private, "Ada" in private) == (True, False)
    assert news(session) == news(session, "--again") != news(session) == []
    assert companion("news", session.path, "--seat", "gm").code == 2
    assert "needs a player's --seat" in companion("news", session.path, "--private").err


def test_news_owns_up_to_an_undo_and_repeats_no_replayed_step(session):
    session.do("join Ada")
    session.do("roll d6", seat="Ilse")
    news(session)
    session.carry_out(session.plan("undo-mine"))
    session.do("join Bo")
    assert news(session)[0].split("\n\n")[::2] == [
        "**Taken back since the last post**",
        "**Dice & Tables: 5 players**",
    ]
    assert "Ilse rolls" not in news(session, "--again")[0]


def test_discord_parts_fit_a_message_and_lose_nothing(tmp_path):
    with Session.create(tmp_path / "night", "freeplay") as night:
        for _ in range(30):
            night.do(["roll", "d6", f"for=@everyone {'🎲*' * 50}"], seat="Ilse")
        night.do("roll 900d100")
        parts, text = news(night, "--format", "discord"), "".join(entry.text for entry in night.log("public"))
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= DISCORD_LENGTH
    assert parts[-1].endswith(f"({len(parts)}/{len(parts)})")
    assert "@everyone" not in "".join(parts)
    assert ["".join(parts).count(mark) for mark in "🎲,"] == [text.count(mark) for mark in "🎲,"]


def test_backups_made_during_play_are_whole(session, tmp_path):
    def play():
        with Session(session.path) as other:
            for _ in range(40):
                other.do("roll d6")

    (player := threading.Thread(target=play)).start()
    copies = [companion("backup", session.path, "--json").json["backup"] for _ in range(5)]
    player.join()
    for path in copies:
        with Session(path) as copy:
            copy.verify()
            assert copy.log() == session.log()[: len(copy.log())]
    assert len(set(copies)) == 5
    assert "never overwrites" in companion("backup", session.path, copies[0]).err
    in_new_folder = companion("backup", session.path, f"{tmp_path}/new/", "--json").json["backup"]
    assert Path(in_new_folder).parent == tmp_path / "new"


def test_a_damaged_save_gives_no_backup(session, tmp_path):
    session.do("note The-butler")
    session.path.write_bytes(session.path.read_bytes().replace(b"Note: The-butler", b"Note: The-batler"))
    assert "is damaged" in companion("backup", session.path, tmp_path / "copy").err
    assert not (tmp_path / "copy").exists()
