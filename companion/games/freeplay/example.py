"""The evening in progress that a newcomer is shown. Its people and places are invented."""

from companion.core.files import Folder, bundled
from companion.core.sheets import parse_sheet, read_bytes
from companion.dice.tables.readers import pack, read_file
from companion.saves import Session

_TABLES = ("road.md", "omens.txt")
#: Who does what, and the faces of the dice.
_STEPS: list[tuple[str, str, list[int] | None]] = [
    ("gm", "tell public 'The ferry is gone. Across the black water, the drowned bell begins to toll.'", None),
    ("gm", "tell Odile 'You know that bell. It hung in your grandmother’s chapel.'", None),
    ("gm", "draw Omens", [3]),
    ("gm", "turn roll d20+Wits", [16, 9, 11, 4]),
    ("gm", "foe 'Marsh wight' HP=18 AC=13 Attack=d20+4 Damage=2d4 order=15", None),
    ("gm", "foe 'Eel swarm' HP=9 AC=10 Attack=d20+2 Damage=d4 order=8", None),
    ("gm", "foe 'The ferryman' HP=12 AC=12 Attack=d20+3 Damage=d8 order=12 hidden=yes", None),
    (
        "gm",
        "encounter add 'The belfry' 'Drowned monk' count=4 HP=8 AC=11 Attack=d20+3 Damage=d6 order=d20",
        None,
    ),
    ("gm", "turn next", None),
    ("Ilse", "roll Attack", [14]),
    ("gm", "track HP by=-5 'to=Marsh wight'", None),
    ("gm", "turn next", None),
    ("gm", "roll Damage 'foe=Marsh wight'", [3, 2]),
    ("gm", "mark Marlow Chilled rounds=2", None),
    ("Marlow", "track HP by=-5", None),
    ("gm", "track 'The flood' by=1", None),
    ("gm", "turn next", None),
    ("gm", "ask public 'd20+Wits >= 12' 'for=Keep your footing'", None),
    ("Marlow", "roll 'd20+Wits >= 12'", [6]),
    ("Tancred", "roll 'd20+Wits >= 12'", [17]),
]


def create(path: Folder) -> None:
    party = bundled("tables") / "freeplay" / "example-party.tsv"
    players = parse_sheet(read_bytes(party), party.name)
    with Session.create(path, "freeplay", players=players, title="The Drowned Bell") as session:
        for name in _TABLES:
            session.do(["shelf", "add", pack(read_file(read_bytes(bundled("tables") / "dice" / name), name))])
        for seat, words, dice in _STEPS:
            session.do(words, seat=seat, dice=dice)
