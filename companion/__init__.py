"""A tabletop companion: run a game, get its exact odds, show each player what they may know.

Every command and every page imports this package, so each name loads its module only when it is used.
"""

from typing import TYPE_CHECKING

from companion.core.lazy import lazy_names

if TYPE_CHECKING:
    from companion.analysis.enumeration import chance_of, outcomes
    from companion.analysis.measuring import compare, measures, simulate
    from companion.analysis.notebook import Table
    from companion.analysis.solve.solving import solve
    from companion.analysis.tuning import tune
    from companion.core.chance import Chance, Reading
    from companion.core.commands import Field, Option
    from companion.core.errors import CompanionError, Refusal
    from companion.core.events import GM, PUBLIC, Event, private, public, secret
    from companion.core.game import Game
    from companion.core.measures import measure
    from companion.core.names import find
    from companion.core.numbers import decimal_text, percent
    from companion.core.plots import chart
    from companion.core.tables import Origin, Row, read_csv, read_players, read_toml
    from companion.play import catalog
    from companion.rules.base import Hidden, Others, Own, Rules, Score, Seat, Undrawn
    from companion.rules.boards import Cell, Grid, Track
    from companion.rules.cards import Card, Cards
    from companion.rules.declared import DeclaredGame, Override
    from companion.rules.declaring import PLAYERS, Named, Offer, Step, move
    from companion.rules.moves import Moves
    from companion.rules.parameters import Choice, OneOf, Rest, Several
    from companion.rules.piles import Pile
    from companion.rules.seating import Seated
    from companion.saves import Session, export
    from companion.saves.playtests import report
else:  # Out of a type checker's sight, so that it reports a name that is misspelt.
    __getattr__ = lazy_names(
        __name__,
        {
            "analysis.enumeration": ["chance_of", "outcomes"],
            "analysis.measuring": ["compare", "measures", "simulate"],
            "analysis.notebook": ["Table"],
            "analysis.solve.solving": ["solve"],
            "analysis.tuning": ["tune"],
            "core.chance": ["Chance", "Reading"],
            "core.commands": ["Field", "Option"],
            "core.errors": ["CompanionError", "Refusal"],
            "core.events": ["GM", "PUBLIC", "Event", "private", "public", "secret"],
            "core.game": ["Game"],
            "core.measures": ["measure"],
            "core.names": ["find"],
            "core.numbers": ["decimal_text", "percent"],
            "core.plots": ["chart"],
            "core.tables": ["Origin", "Row", "read_csv", "read_players", "read_toml"],
            "play": ["catalog"],
            "rules.base": ["Hidden", "Others", "Own", "Rules", "Score", "Seat", "Undrawn"],
            "rules.boards": ["Cell", "Grid", "Track"],
            "rules.cards": ["Card", "Cards"],
            "rules.piles": ["Pile"],
            "rules.declared": ["DeclaredGame", "Override"],
            "rules.declaring": ["PLAYERS", "Named", "Offer", "Step", "move"],
            "rules.moves": ["Moves"],
            "rules.parameters": ["Choice", "OneOf", "Rest", "Several"],
            "rules.seating": ["Seated"],
            "saves": ["Session", "export"],
            "saves.playtests": ["report"],
        },
    )

__all__ = [
    "GM",
    "PLAYERS",
    "PUBLIC",
    "Card",
    "Cards",
    "Cell",
    "Chance",
    "Choice",
    "CompanionError",
    "DeclaredGame",
    "Event",
    "Field",
    "Game",
    "Grid",
    "Hidden",
    "Moves",
    "Named",
    "Offer",
    "OneOf",
    "Option",
    "Origin",
    "Others",
    "Override",
    "Own",
    "Pile",
    "Reading",
    "Refusal",
    "Rest",
    "Row",
    "Rules",
    "Score",
    "Seat",
    "Seated",
    "Session",
    "Several",
    "Step",
    "Table",
    "Track",
    "Undrawn",
    "catalog",
    "chance_of",
    "chart",
    "compare",
    "decimal_text",
    "export",
    "find",
    "measure",
    "measures",
    "move",
    "outcomes",
    "percent",
    "private",
    "public",
    "read_csv",
    "read_players",
    "read_toml",
    "report",
    "secret",
    "simulate",
    "solve",
    "tune",
]


def __dir__() -> list[str]:
    return __all__
