"""The contract of every game, with each kind of secret that this one has."""

import pytest

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import PUBLIC
from companion.testing import GameContract, Screen
from companion.testing.secrecy import timeless
from tests.games.brokers.table import ALLIANCE, COUP, HOSTAGE, NAMES, SCUM, TABLES, Table, roster, steps

GRANT = "set players.{}.specials.{} 1;"
AWAY = "B2 travel N1 hidden; lockdown;"
#: Each secret as two scripts that differ in it alone, and the players who may tell them apart.
SECRETS = {
    "whereabouts": (AWAY, "B2 travel N2 hidden; lockdown", "B2 N1 N2"),
    "a journey under way": ("N1 travel N2 escorted; lockdown", "lockdown", "N1"),
    "who has sent orders": ("O1 pass", "", "O1"),
    "a guard": ("N1 travel N1 escorted; lockdown; lockdown", "lockdown; N1 travel N1 hidden; lockdown", "N1"),
    "a plot": ("B2 assassinate O1 at capital; B3 kidnap O2 at capital to N1; lockdown", "lockdown", "B2 B3"),
    "a failed plot": ("B2 assassinate O1 at N1; lockdown; lockdown", "lockdown; lockdown", "B2"),
    "an interrupted plot": (
        "B2 assassinate O1 at capital; O1 arrest B2; lockdown",
        "O1 arrest B2; lockdown",
        "B2",
    ),
    "the operative's order": ("O5 operative assassinate O1 at capital", "", "B1 N5 O5"),
    "the cause of a death": (
        "B2 assassinate O1 at capital; lockdown; O2 disband N1; lockdown",
        "lockdown; O5 operative assassinate O1 at capital; O2 disband N1; lockdown",
        "B2 B1 N5 O5",
    ),
    "a hostage": ("O5 operative kidnap B2 at capital to N1; lockdown", AWAY, "B2 N1 B1 N5 O5"),
    "a hostage's prison": (HOSTAGE, HOSTAGE.replace("N1", "N2"), "O1 N1 N2 B1 N5 O5"),
    "an investigation": ("O1 investigate-plots; O2 investigate-escape N1; lockdown", "lockdown", "O1 O2"),
    "what a distraction spoiled": (
        "O1 investigate-plots; B1 distract O1; lockdown",
        "B1 distract O1; lockdown",
        "O1",
    ),
    "banners before they are revealed": ("N1 call-banners", "", "N1"),
    "a march before it is revealed": (
        "N1 call-banners; lockdown; N1 move-army capital",
        "N1 call-banners; lockdown",
        "N1",
    ),
    "recruiting a guard": (
        "N1 travel N1 hidden; lockdown; N1 recruit-guard; lockdown; lockdown",
        "N1 travel N1 hidden; lockdown; lockdown; lockdown",
        "N1",
    ),
    "a special action": (GRANT.format("O1", "escape-route"), "", "O1"),
    "a third": (
        f"{GRANT.format('B2', 'recruit-ally')} B2 recruit-ally; lockdown; lockdown",
        "lockdown; lockdown",
        "B2",
    ),
    "an escape route": (f"{GRANT.format('O1', 'escape-route')} O1 escape-route N1", "", "O1"),
    "why a plot failed": (
        f"{AWAY} B3 assassinate B2 at N2; lockdown; lockdown",
        "O5 operative kidnap B2 at capital to N2; lockdown; B3 assassinate B2 at N2; lockdown; lockdown",
        "B2 N1 N2 B1 N5 O5",
    ),
    "an alliance": (f"{ALLIANCE} N1 whisper O1 hello", "", "N1 O1"),
    "an earlier alliance": (
        f"{GRANT.format('N2', 'secret-alliance')} N2 secret-alliance O2; {ALLIANCE} N1 whisper O1 hello",
        f"{ALLIANCE} N1 whisper O1 hello",
        "N2 O2",
    ),
    "an unlocked Infiltrate": ("set players.B2.can_infiltrate yes", "", "B2"),
    "an observer": (
        f"{ALLIANCE} O5 operative infiltrate N1 O1; lockdown; N1 whisper O1 hello",
        f"{ALLIANCE} lockdown; N1 whisper O1 hello",
        "B1 N5 O5",
    ),
    "the scum thread": ("B1 say scum hello", "", "B1 N5 O5"),
    "the Brokers' thread": ("B2 say brokers hello", "", "B1 B2 B3 B4"),
    "a sworn player's own order": (
        f"{COUP} O1 pledge B3; O1 assassinate O3 at capital",
        f"{COUP} O1 pledge B3",
        "O1 B3",
    ),
}
PROBES = [
    *(f"{action} {name}" for action in TABLES.actions for name in ("B2", "N1", "O1", "O5")),
    *(
        f"{plot} at {place}"
        for plot in ("assassinate B2", "assassinate O1")
        for place in ("capital", "N1", "N2")
    ),
    *(
        "kidnap N1 at capital to N2",
        "operative assassinate O1 at capital",
        "infiltrate N1 O1",
        "recruit-guard",
    ),
    *(
        "say scum hello",
        "say alliance-0-9 hello",
        "whisper N1 hello",
        "order O1 assassinate O3 at capital",
        "pass",
    ),
]


def played(new, script, scum=SCUM):
    session = new(players=roster(scum))
    session.do_all([Command(tuple(words), seat) for seat, words in steps(script)])
    return session


def answers(position, seat):
    def answer(probe):
        try:
            position.check(Command(tuple(probe.split()), seat))
        except Refusal as error:
            return str(error)
        return "accepted"

    return [answer(probe) for probe in PROBES]


def outsiders(insiders, among=("N1", "B2", "O1", "O5")):
    """By default only the usual targets and a scum, since drawing every page and export is slow."""
    return [PUBLIC, *(name for name in among if name not in insiders.split())]


class TestContract(GameContract):
    game = "brokers"
    steps = 20

    def secrets(self, new):
        others = ("B1", "N4", "O4")
        yield played(new, ""), played(new, "", others), outsiders("B1 N4 N5 O4 O5")
        death = "B2 assassinate O5 at capital; lockdown; lockdown; O1 investigate-death O5; lockdown"
        yield played(new, death), played(new, death, others), outsiders("B1 N4 N5 O4 O5 O1")
        for first, second, insiders in SECRETS.values():
            yield played(new, first), played(new, second), outsiders(insiders)

    @pytest.mark.parametrize("secret", ["whereabouts", "a hostage", "an observer"])
    def test_the_other_tabs_of_a_board_keep_secrets_too(self, new, secret):
        *scripts, insiders = SECRETS[secret]
        sessions = [played(new, script) for script in scripts]
        for seat in outsiders(insiders)[1:]:
            first, second = (Screen.board(session, seat) for session in sessions)
            for tab in ("Threads", "Realm", "Role"):
                assert timeless(first.press(tab).page.html) == timeless(second.press(tab).page.html)


@pytest.mark.parametrize("secret", SECRETS)
def test_no_view_event_option_or_refusal_betrays_a_secret_to_any_outsider(secret):
    *scripts, insiders = SECRETS[secret]
    games = [Table(script) for script in scripts]
    for seat in outsiders(insiders, NAMES):
        first, second = (
            (game.view(seat), game.heard(seat), game.options(seat), answers(game.at, seat)) for game in games
        )
        assert first == second, seat
