"""Presets: mechanics with a name and sliders. Some ship in a table file, and the user has another."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from companion.core.errors import Refusal, TableError, refusing
from companion.core.files import bundled, data_folder
from companion.core.names import clean_name, find, fold
from companion.core.sheets import decode, read_bytes
from companion.core.tables import Name, Row, read_toml, require_unique
from companion.core.writing import locked, write_whole
from companion.dice.limits import EXPLODE_DEPTH, MAX_NUMBER, MAX_PRESETS
from companion.dice.notation.binding import bind, bind_stored
from companion.dice.notation.grammar import dialect_named, parameters

if TYPE_CHECKING:
    from companion.dice.exact.distribution import Distribution
    from companion.dice.rolling import Rolled

FILE = "presets.toml"
#: The ends of a slider about which nothing else is known.
USUAL_REACH = (-5, 20)
_Setting = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]


class Preset(Row):
    name: Name
    expression: Annotated[str, StringConstraints(strip_whitespace=True)]
    about: str = ""
    dialect: Annotated[str, AfterValidator(str.casefold)] = ""
    #: For each parameter: its value, and the lowest and highest on its slider.
    parameters: dict[str, tuple[_Setting, _Setting, _Setting]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, (value, low, high) in self.parameters.items():
            if not low <= value <= high:
                raise ValueError(
                    f"{name} is [value, lowest, highest], but {value} is not from {low} to {high}"
                )
        try:
            bind_stored(self.expression, self.values, dialect=self.dialect)
        except Refusal as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def values(self) -> dict[str, int]:
        return {name: value for name, (value, _, _) in self.parameters.items()}

    def values_with(self, changes: Mapping[str, int]) -> dict[str, int]:
        return self.values | {
            find(name, self.parameters, "parameter"): value for name, value in changes.items()
        }

    def odds(self, *, depth: int = EXPLODE_DEPTH, **values: int) -> "Distribution":
        from companion.dice.exact.distribution import distribution

        return distribution(self.expression, self.values_with(values), depth, self.dialect)

    def roll(self, *, seed: int | None = None, depth: int = EXPLODE_DEPTH, **values: int) -> "Rolled":
        from companion.dice.rolling import roll

        return roll(self.expression, seed=seed, depth=depth, dialect=self.dialect, **self.values_with(values))


class _File(Row):
    preset: Annotated[tuple[Preset, ...], Field(max_length=MAX_PRESETS)] = ()


def own_file() -> Path:
    return data_folder() / FILE


@lru_cache(maxsize=4)
def _parsed(text: str, file: str) -> dict[str, Preset]:
    listed = read_toml({file: text}, file, _File).preset
    require_unique(enumerate((preset.name for preset in listed), 1), file=file, field="name")
    return {preset.name: preset for preset in listed}


def _text(path: Path) -> str:
    return decode(read_bytes(path), path.name)


def shipped_presets() -> dict[str, Preset]:
    return presets_in(bundled("tables") / "mechanics" / FILE)


def presets_in(path: Path) -> dict[str, Preset]:
    return dict(_parsed(_text(path), str(path)))


def own_presets() -> dict[str, Preset]:
    return presets_in(own_file()) if own_file().exists() else {}


def presets() -> dict[str, Preset]:
    """The shipped mechanics and then your own, by name. Each has `expression`, `values`, `odds` and `roll`.

    >>> presets()["PbtA move"].odds(STAT=2)["strong hit"]
    Fraction(5, 12)
    """
    return shipped_presets() | own_presets()


def preset_named(text: str) -> Preset:
    """The preset of this name, or the only one that has these words in its name."""
    known = presets()
    close = [name for name in known if fold(text) in fold(name)]
    return known[close[0] if len(close) == 1 else find(text, known, "preset")]


def save_preset(
    name: str, expression: str, /, *, dialect: str = "", **values: int | tuple[int, int, int]
) -> Preset:
    """Keep a mechanic of your own, in place of any earlier one of that name.

    Each parameter needs a value, or `(value, lowest, highest)` for its slider.

    >>> save_preset("Sneak attack", "(DICE)d6", DICE=(3, 1, 10)).values  # doctest: +SKIP
    {'DICE': 3}
    """
    given = {key.casefold(): value for key, value in values.items()}
    settings = {
        key: given[key.casefold()] for key in parameters(expression, dialect) if key.casefold() in given
    }
    return keep_preset(name, expression, dialect, settings)


def keep_preset(
    name: str, expression: str, dialect: str, settings: Mapping[str, int | tuple[int, int, int]]
) -> Preset:
    import tomlkit

    with refusing("A preset needs a name"):
        name = clean_name(name)
    if fold(name) in map(fold, shipped_presets()):
        raise Refusal(f"A preset called “{name}” ships with Companion. Give yours another name.")
    sliders = {
        key: [item, min(item, USUAL_REACH[0]), max(item, USUAL_REACH[1])]
        if isinstance(item, int)
        else [*item]
        for key, item in settings.items()
    }
    bind(expression, {key: slider[0] for key, slider in sliders.items()}, dialect=dialect)
    entry = {"name": name, "expression": expression.strip(), "dialect": dialect_named(dialect)}
    inline = tomlkit.inline_table()
    inline.update(sliders)
    return _rewrite(name, entry | {"parameters": inline})[name]


def remove_preset(name: str) -> None:
    _rewrite(name, None)


def _rewrite(name: str, entry: dict[str, Any] | None) -> dict[str, Preset]:
    path = own_file()
    try:
        with locked(path):
            text = _edited(path, name, entry)
            kept = _parsed(text, str(path))
            write_whole(path, text)
    except OSError as error:
        raise TableError(f"cannot be written ({error.strerror or error})", file=str(path)) from None
    return kept


def _edited(path: Path, name: str, entry: dict[str, Any] | None) -> str:
    """The file with one preset replaced, added or removed. The others and any comments stay as they were."""
    import tomlkit

    known = own_presets()  # A file with a mistake in it is refused, and never written over.
    if entry is None:
        name = find(name, known, "preset of your own")
    document = tomlkit.parse(_text(path) if path.exists() else "")
    listed = document.setdefault("preset", tomlkit.aot())
    old = next((item for item in listed if fold(item["name"]) == fold(name)), None)
    if entry is None:
        del listed[list(listed).index(old)]
    elif old is None:
        listed.append(entry)
    else:
        old.update(entry)
    return tomlkit.dumps(document)
