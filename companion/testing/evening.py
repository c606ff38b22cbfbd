"""The secrecy of what every game has besides: trackers, saved rolls, the turn order and recaps."""

import importlib
import shlex
from typing import Any

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.saves import Session
from companion.testing.screen import Screen
from companion.testing.secrecy import assert_same_to_outsiders, known_to, timeless


def shared_step(session: Session, line: Any, seat: str = GM) -> Any:
    """Carry out a shared command, and give what its seat is told of it, or why it was refused."""
    try:
        result = session.do(session.position().shared(shlex.split(line), seat), seat=seat)
    except Refusal as refusal:
        return Refusal, str(refusal)
    return [event.text for event in result.events if event.visible_to(seat)]


def evening_known_to(session: Session, seat: str) -> Any:
    """What reaches a seat of the evening besides: its trackers, its recaps and its page's other tabs."""
    ended = len(session.position().evening().sessions)
    known = [session.trackers(seat), *(session.recaps.of(seat, n).html() for n in range(1, ended + 2))]
    page = Screen.board(session, seat).page
    for tab in ("dice", "handouts"):
        page.handle({"type": "memory", "memory": {"tab": tab}})
        assert page.message is None, page.message
        known.append(timeless(page.html))
    return known


def check_evening_secrets(plain: Session, rich: Session) -> None:
    """Play one evening in two like games, of which `rich` also has all that a GM can hide."""
    importlib.import_module("flint")  # With it loaded, a page draws its saved rolls' odds at once.
    players = plain.position().players
    me, other = (players or [GM])[0], shlex.quote(players[1]) if len(players) > 1 else None
    mine, outsiders = shlex.quote(me), [PUBLIC, *players[:1]]

    def hidden(*lines: str) -> None:
        for line in lines:
            assert shared_step(rich, line)[0] is not Refusal, line

    def both(*lines: str, seat: str = GM) -> None:
        for line in lines:
            told = shared_step(plain, line, seat), shared_step(rich, line, seat)
            assert told[0] == told[1] if seat != GM else Refusal not in (told[0][0], told[1][0]), line

    def compare() -> None:
        assert_same_to_outsiders(plain, rich, outsiders)
        for seat in outsiders:
            assert evening_known_to(plain, seat) == evening_known_to(rich, seat), seat

    hidden("track Doom 4 of=6 as=clock", "track Luck 9", "track Torches 1", "keep Omen d6+Doom", "roll Omen")
    hidden("turn add Lurker 99 hidden=yes", "turn add Spy d20+Doom hidden=yes", "turn remove Spy")
    hidden("turn add Twin 7 hidden=yes", "turn add Shade 5 hidden=yes")
    hidden("track HP 5 to=Lurker", "mark Lurker Hungry", "encounter add Den Bear HP=9", "deck Fate standard")
    if other:
        hidden(
            f"deal Fate {other} 2",
            f"tell {other} Run.",
            f"track Luck 2 to={other}",
            f"ask {other} d20+Luck to=gm",
        )
    both("track Food 3 to=public", "track Torches 5 to=public", "roll d6+Food", "tell public Dusk.")
    both("turn add Wolf 7", "turn add Crow d4", f"turn add {mine} 6")
    if players:
        probes = [
            "track Doom by=1",
            "track Dom by=1",
            "track Doom remove=yes",
            "roll d6+Doom",
            "roll Omen",
        ]
        probes += [
            "keep Hex d6+Doom",
            "roll Hex",
            "track Luck 1",
            "keep Charm d20+Luck+Food",
            "roll Charm",
        ]
        probes += ["track Luck name=Doom", "turn add Lurker 1", "turn remove Lurker", "track Food by=1"]
        probes += ["track HP 1 to=Lurke", "card play Ace", "card play Ace deck=Fat"]
        both(*probes, "keep Omen d6+Luck", seat=me)
        both(f"ask {mine} d6+Luck")
    # Lurker, Twin, Wolf, the player, Shade, Crow, and round again.
    for hidden_turns in (2, 0, 1):
        for _ in range(hidden_turns):
            hidden("turn next")
            assert "unseen" in rich.log(last=1)[0].text
        if hidden_turns:
            assert known_to(plain, outsiders[-1]) == known_to(rich, outsiders[-1])
        both("turn next")
    hidden("turn next")
    both("session end")
    compare()
    hidden("track Doom by=1", "turn remove Lurker")
    both("turn clear")
    assert_same_to_outsiders(plain, rich, outsiders[-1:])
