"""The files that go into an evening: pictures, sheets and presets."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from companion.core.commands import Command

if TYPE_CHECKING:
    from companion.play.position import Position


def _sheet_reader(command: Command) -> Callable[[bytes, str], list[str]] | None:
    """If a shared command ends in the name of a sheet: what makes words of that file."""
    from companion.core.sheets import parse_sheet
    from companion.evening import decks, party

    if "\n" in command.words[-1]:  # It is the sheet itself.
        return None
    match [command.verb, *(word.casefold() for word in command.args)]:
        case ["party", _]:
            return lambda content, name: party.party_words(parse_sheet(content, name))
        case ["encounter", "read", _]:
            return lambda content, name: party.sheet_words(parse_sheet(content, name))
        case ["deck", _, last] if last not in ("standard", *decks.ACTIONS):
            return decks.sheet_words
    return None


def with_files(position: "Position", command: Command) -> Sequence[str]:
    """Put the content of each picture, sheet or preset that a command names in its place."""
    from companion.core.sheets import read_bytes
    from companion.evening.handouts import picture_word

    shared, words = position.as_shared(command), list(command.words)
    if shared and shared.verb == "tell":
        return [
            picture_word(read_bytes(Path(word.removeprefix("picture="))))
            if word.startswith("picture=")
            else word
            for word in words
        ]
    if shared and (read := _sheet_reader(shared)):
        path = Path(words.pop())
        return [*words, *read(read_bytes(path), path.name)]
    if shared and shared.verb == "keep" and len(shared.args) > 1 and shared.args[1].startswith("preset="):
        from companion.dice import mechanics
        from companion.evening import rolls, trackers

        preset = mechanics.preset_named(shared.args[1].removeprefix("preset="))
        tracked = trackers.read(position.evening(), command.seat, list(preset.values))
        return [*words[: 1 - len(shared.args)], *rolls.preset_words(preset, shared.args[2:], tracked)]
    return words
