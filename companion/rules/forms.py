"""A move as a screen offers it: a button for each of its first options, and a form for the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from companion.core.commands import Field, Option
from companion.core.game import Words
from companion.rules.declaring import Known, MoveRule, key_of
from companion.rules.parameters import OneOf, Parameter


def options_of(rule: MoveRule, state: Any, tables: Any, known: Known) -> Iterator[Option]:
    if rule.offer.label is not None and rule.allows(state, tables, known):
        yield from options_from(rule, state, tables, known, rule.verbs[0], [])


def options_from(
    rule: MoveRule, state: Any, tables: Any, known: Known, words: Words, shown: Sequence[str]
) -> Iterator[Option]:
    """For a move that has been begun with these words, which a screen has shown so."""

    def is_buttons(name: str, parameter: Parameter) -> bool:
        # A form cannot change as it is filled in, so whatever later options depend on is chosen before it.
        is_read = any(name in later.needs for later in rule.parameters.values())
        return is_read or (isinstance(parameter, OneOf) and not parameter.menu)

    def onward(names: Sequence[str], words: Words, shown: Sequence[str], known: Known) -> Iterator[Option]:
        first = names and rule.parameter(names[0], state, tables, known)
        if isinstance(first, Parameter) and is_buttons(name := names[0], first):
            for choice in first.choices():
                if rule.allows(state, tables, chosen := {**known, name: choice.value}, name):
                    spelled = words + rule.spelled(name, choice)
                    yield from onward(names[1:], spelled, [*shown, choice.name], chosen)
            return
        fields = [field for name in names for field in _fields(rule, name, state, tables, known)]
        if all(field.choices or field.optional or not field.kind.startswith("choice") for field in fields):
            label = rule.label(state, tables, known)
            if not callable(rule.offer.label):
                label = f"{label or rule.title} {', '.join(filter(None, shown))}".strip()
            group, help = rule.group(state, tables, known), rule.help(state, tables, known)
            yield Option(label, words, tuple(fields), group, help)

    return onward([name for name in rule.parameters if name not in known], words, shown, known)


def _fields(rule: MoveRule, name: str, state: Any, tables: Any, known: Known) -> Sequence[Field]:
    parameter = rule.parameter(name, state, tables, known)
    if isinstance(parameter, OneOf):
        allowed = (c for c in parameter.options if rule.allows(state, tables, {**known, name: c.value}, name))
        parameter = OneOf(allowed, menu=parameter.menu)
    fields = parameter.fields(key_of(name))
    return [replace(field, keyed=True) for field in fields] if rule.is_keyed(name) else fields
