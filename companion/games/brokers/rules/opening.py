"""From a roster to the first week."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator

from companion.core.chance import Chance
from companion.core.errors import Refusal, TableError
from companion.core.names import MAX_PLAYERS, fold, seat_name
from companion.core.sheets import Sheet
from companion.core.tables import AnyCase, Row, read_rows, require_distinct
from companion.core.words import listed
from companion.games.brokers.model.state import Army, Player, State, Thread
from companion.games.brokers.model.tables import RoleId, Tables
from companion.games.brokers.rules import orders, parties, weeks
from companion.games.brokers.rules.scene import Scene

_MIN_PLAYERS = 3
_FULL_TITLES = {"power broker": "broker", "court official": "official"}
_HEADINGS = {"name": "player", "players": "player", "roles": "role", "side": "alignment", "team": "alignment"}


def player_name(text: str) -> str:
    name = seat_name(text)
    if fold(name) in ("capital", "the capital"):
        raise ValueError(f"“{name}” is the name of a place, so a player needs another")
    return name


def _role_id(cell: str) -> str:
    return _FULL_TITLES.get(fold(cell), fold(cell))


class Entrant(Row):
    player: Annotated[str, AfterValidator(player_name)]
    role: Annotated[Literal[RoleId, "random"], BeforeValidator(_role_id)]
    alignment: Annotated[Literal["town", "scum"] | None, AnyCase] = None


def roster_rows(sheet: Sheet) -> list[dict[str, str]]:
    rows = [row for _, row in sheet.records(["player"], ["role", "alignment"], _HEADINGS)]
    return [row | {"role": _role_id(row.get("role", ""))} for row in rows]


def read_roster(sheet: Sheet) -> list[Entrant]:
    rows = read_rows(sheet, Entrant, _HEADINGS)
    require_distinct(((line, row.player) for line, row in rows), file=sheet.name, field="player")
    if not _MIN_PLAYERS <= len(rows) <= MAX_PLAYERS:
        problem = f"the game takes {_MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(rows)}"
        raise TableError(problem, file=sheet.name)
    return [row for _, row in rows]


def standard_roster(tables: Tables) -> list[Entrant]:
    """As many of each role as the tables count, named N1, B1, O1 and so on."""
    return [
        Entrant(player=f"{role.id[0].upper()}{number + 1}", role=role.id)
        for role in tables.roles.values()
        for number in range(role.count)
    ]


def stock_cast(tables: Tables) -> list[Entrant]:
    """Enough of every role to stage any action. B1 is the only scum, so no dice are needed."""
    counts = {"noble": max(2, tables.roles["noble"].count), "broker": 2, "official": 2}
    return [
        Entrant.model_validate(
            {"player": name, "role": role, "alignment": "scum" if name == "B1" else "town"}
        )
        for role, count in counts.items()
        for name in (f"{role[0].upper()}{number + 1}" for number in range(count))
    ]


def usual_scum(tables: Tables, players: int) -> int:
    share = Fraction(tables.numbers.scum.count * players, tables.players)
    return max(1, min(int(share + Fraction(1, 2)), (players - 1) // 2))


def deal_scum(chance: Chance, names: Sequence[str], count: int) -> list[str]:
    return chance.draw("Who is scum", names, count)


def _deal_roles(tables: Tables, roster: Sequence[Entrant], chance: Chance) -> list[RoleId]:
    taken = Counter(entrant.role for entrant in roster)
    spare = [role.id for role in tables.roles.values() for _ in range(role.count - taken[role.id])]
    if taken["random"] > len(spare):
        raise Refusal(
            f"{taken['random']} players have a random role, but roles.csv leaves only {len(spare)}."
        )
    dealt = chance.draw("Which role is dealt", spare, taken["random"])
    return [dealt.pop() if entrant.role == "random" else entrant.role for entrant in roster]


def _choose_scum(tables: Tables, roster: Sequence[Entrant], wanted: int | None, chance: Chance) -> list[str]:
    given = [entrant.player for entrant in roster if entrant.alignment == "scum"]
    undecided = [entrant.player for entrant in roster if entrant.alignment is None]
    most = len(given) + len(undecided)
    count = wanted or min(max(usual_scum(tables, len(roster)), len(given)), most)
    if not count:
        raise Refusal(
            "The roster makes everyone town. Make someone scum, or leave alignments empty to deal them."
        )
    if 2 * count >= len(roster):
        raise Refusal(
            f"{count} scum among {len(roster)} players would have won already: they must be under half."
        )
    if not len(given) <= count <= most:
        raise Refusal(f"The roster’s alignments allow {len(given)} to {most} scum, not {count}.")
    return given + deal_scum(chance, undecided, count - len(given))


def seat_players(tables: Tables, roster: Sequence[Entrant], scum: int | None, chance: Chance) -> State:
    roles, traitors = _deal_roles(tables, roster, chance), _choose_scum(tables, roster, scum, chance)
    state = State(
        players=[
            Player(
                name=entrant.player,
                role=role,
                scum=entrant.player in traitors,
                guard=tables.roles[role].guard,
                office=role == "official",
                army=Army(place=seat) if role == "noble" else None,
            )
            for seat, (entrant, role) in enumerate(zip(roster, roles, strict=True))
        ]
    )
    for seat, role in enumerate(roles):
        for _ in range(tables.roles[role].followers):
            parties.hire(state, seat)
    state.threads.append(Thread(kind="scum", members=state.living_scum()))
    if brokers := [seat for seat, role in enumerate(roles) if role == "broker"]:
        state.threads.append(Thread(kind="brokers", members=brokers))
    return state


def role_message(tables: Tables, state: State, seat: int) -> list[str]:
    player = state.players[seat]
    role = tables.roles[player.role]
    deposed = player.alive and player.role == "official" and not player.office
    brief = "You have lost your office, and its powers." if deposed else role.brief
    lines = [f"{player.name}, your role is {role.name}. {brief}".strip()]
    if player.office and player.role != "official":
        lines.append("You also hold office, with the powers of a Court Official.")
    if (liege := state.liege(seat)) is not None:
        lines.append(f"You are sworn to {state.name(liege)}, and act as their follower.")
    if player.scum:
        partners = [other.name for other in state.players if other.scum and other is not player]
        company = f", with {listed(partners)}" if partners else ""
        lines.append(f"You are scum{company}. You win once your side is at least half of the living.")
        lines.append("Your side has a thread that nobody can find, and an operative whom nothing can stop.")
    else:
        lines.append("You are town. You win once every enemy of the town is dead.")
    return lines


def powers(tables: Tables, state: State, seat: int) -> list[str]:
    """The orders that come with a seat's present role, office and service."""
    lines, liege = [], state.liege(seat)
    for action in tables.actions.values():
        idle = {"vote": not state.voting, "travel-escorted": not state.players[seat].guard}.get(action.id)
        alone = orders.acts_alone(state, seat, action) and not idle
        if alone or orders.acts_through_followers(state, seat if liege is None else liege, action):
            manner = "by a follower" if liege is None else "for your liege"
            tags = [action.speed, action.visibility.replace("next-week", "revealed next week")]
            lines.append(f"{action.name} ({', '.join(tags if alone else [*tags, manner])}). {action.summary}")
    return lines


def tell_role(scene: Scene, seat: int) -> None:
    text = " ".join(role_message(scene.tables, scene.state, seat))
    scene.tell(seat, text, "role", powers=powers(scene.tables, scene.state, seat))


def open_game(scene: Scene) -> None:
    tables, state = scene.tables, scene.state
    for role in tables.roles.values():
        if names := [player.name for player in state.players if player.role == role.id]:
            scene.announce(f"{role.name}{'s' if len(names) > 1 else ''}: {listed(names)}.", "roles")
    for seat in state.living():
        tell_role(scene, seat)
    weeks.begin_week(scene)
