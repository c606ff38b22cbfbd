"""The files that go into an evening: pictures, sheets and presets."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from companion.core.commands import Command

if TYPE_CHECKING:
    from companion.play.position import Position


def with_files(position: "Position", command: Command) -> Sequence[str]:
    """Put the content of each picture, sheet or preset that a command names in its place."""
    from companion.core.sheets import parse_sheet, read_bytes
    from companion.evening import decks
    from companion.evening.handouts import picture_word
    from companion.evening.party import party_words, sheet_words

    shared, words = position.as_shared(command), list(command.words)
    if shared and shared.verb == "tell":
        return [
            picture_word(read_bytes(Path(word.removeprefix("picture="))))
            if word.startswith("picture=")
            else word
            for word in words
        ]
    if shared and shared.verb == "party" and len(shared.args) == 1 and "\n" not in words[-1]:
        path = Path(words.pop())
        return [*words, *party_words(parse_sheet(read_bytes(path), path.name))]
    is_read = (
        shared and shared.verb == "encounter" and [word.casefold() for word in shared.args[:-1]] == ["read"]
    )
    if is_read and "\n" not in words[-1]:
        path = Path(words.pop())
        return [*words, *sheet_words(parse_sheet(read_bytes(path), path.name))]
    is_deck = shared and shared.verb == "deck" and len(shared.args) == 2 and "\n" not in words[-1]
    if is_deck and words[-1].casefold() not in ("standard", *decks.ACTIONS):
        path = Path(words.pop())
        return [*words, *decks.sheet_words(read_bytes(path), path.name)]
    if shared and shared.verb == "keep" and len(shared.args) > 1 and shared.args[1].startswith("preset="):
        from companion.dice import mechanics
        from companion.evening import rolls, trackers

        preset = mechanics.preset_named(shared.args[1].removeprefix("preset="))
        tracked = trackers.read(position.evening(), command.seat, list(preset.values))
        return [*words[: 1 - len(shared.args)], *rolls.preset_words(preset, shared.args[2:], tracked)]
    return words
