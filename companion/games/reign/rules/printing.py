"""The cards as they are printed."""

from companion.core.faces import COLOURS, Face
from companion.games.reign.model.schema import Choice
from companion.games.reign.model.tables import Tables
from companion.games.reign.rules.narration import tags

_COLOURS = {
    "deck": "purple",
    "follow-up": "teal",
    "tutorial": "green",
    "crisis": "red",
    "overreach": "orange",
}


def faces(tables: Tables) -> list[Face]:
    def line(number: int, choice: Choice) -> str:
        effects = tags(tables, choice.effects)
        then = f" Then: {tables.cards[choice.then].title}." if choice.then else ""
        return f"{number}. {choice.label}{f' ({effects})' if effects else ''}.{then}"

    kinds = {"deck": "", "overreach": tables.labels.words.overreach}
    return [
        Face(
            card.title,
            "\n".join([card.text, *(line(*each) for each in enumerate(card.choice, 1))]),
            kind=kinds.get(kind := tables.kinds[key], kind.capitalize()),
            colour=COLOURS[_COLOURS[kind]],
        )
        for key, card in tables.cards.items()
    ]


def rules_sheet(tables: Tables) -> list[tuple[str, list[str]]]:
    clock = tables.tuning.clock
    use = [
        f"Shuffle the {len(tables.deck)} cards that name no kind. They are the deck, and one is drawn every "
        f"{clock.card_every} of the {clock.beats} beats. Keep the others aside until they are called for.",
        "Companion keeps the meters. Switch on Roll by roll, and it asks which card you drew.",
    ]
    summoned = [
        f"{tables.label(meter)}: {tables.cards[card].title}" for meter, card in tables.summons.items()
    ]
    return [("", use), ("What each meter summons", summoned)]
