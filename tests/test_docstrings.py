"""The examples in docstrings run, and every public function and class has one."""

import doctest
import inspect
from importlib import import_module
from pathlib import Path

import pytest

from companion import Chance, catalog

ROOT = Path(__file__).parent.parent
PUBLIC_MODULES = [
    "companion",
    "companion.dice",
    "companion.widgets",
    *catalog.PACKAGES.values(),
    *(f"companion.analysis.{name}" for name in ("enumeration", "notebook")),
    *(
        f"companion.games.reign.{name}"
        for name in ("odds", "odds.graphs", "odds.supply", "policies", "simulate", "simulate.lab")
    ),
    *(f"companion.games.silvereye.{name}" for name in ("odds.algebra", "simulate")),
]
#: These make sense only within a whole game, so the manual's games are their example.
PARTS_OF_A_GAME = {
    *("Chance", "Event", "Field", "Game", "Option", "Reading", "Refusal", "Row", "OddsPanel", "SeatPanel"),
    *("Choice", "DeclaredGame", "Moves", "Named", "Offer", "OneOf", "Override", "Rest", "Seated", "Several"),
    *("Cards", "Grid", "Pile", "Track"),
}


def examples():
    for path in sorted((ROOT / "companion").rglob("*.py")):
        if ">>>" in path.read_text(encoding="utf-8"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            yield from (test for test in doctest.DocTestFinder().find(import_module(name)) if test.examples)


def public_things():
    for module in map(import_module, PUBLIC_MODULES):
        for name in set(getattr(module, "__all__", [])) - PARTS_OF_A_GAME:
            yield f"{module.__name__}.{name}", (thing := getattr(module, name))
            for member in vars(thing) if inspect.isclass(thing) else []:
                if not member.startswith("_"):
                    yield f"{module.__name__}.{name}.{member}", getattr(thing, member)


def needs_example(thing):
    """Constants and type aliases have no docstring of their own."""
    return inspect.isroutine(thing) or inspect.isclass(thing) or isinstance(thing, property)


@pytest.mark.parametrize("example", list(examples()), ids=lambda example: example.name)
def test_the_example_runs(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(example).failed == 0


def test_every_public_function_and_class_has_an_example():
    public = {name: thing for name, thing in public_things() if needs_example(thing)}
    public |= {name: getattr(Chance, name) for name in ("draw", "pick", "roll")}
    assert "companion.dice.Distribution.mean" in public, "cached properties count too"
    assert [name for name, thing in public.items() if ">>>" not in (thing.__doc__ or "")] == []
