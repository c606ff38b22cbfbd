"""From the words after a verb to the values of a move's parameters."""

from collections.abc import Iterator, Sequence
from typing import Any

from companion.core.errors import Refusal
from companion.core.game import Words
from companion.core.names import find
from companion.rules.declaring import Known, MoveRule, key_of
from companion.rules.parameters import loosely


class Parser:
    """Names may hold spaces, so it tries each place where one could end, and takes the first that works."""

    def __init__(self, state: Any, tables: Any) -> None:
        self._state, self._tables = state, tables
        #: Each refusal met, after how many words were still unread.
        self._refusals: list[tuple[int, Refusal]] = []

    def read(self, rule: MoveRule, known: Known, words: Words) -> Known | None:
        try:
            rule.require(self._state, self._tables, known)
            bare, named = _split(rule, words)
        except Refusal as refusal:
            self._refusals.append((len(words), refusal))
            return None
        unnamed = [name for name in rule.parameters if name not in rule.named]
        # Where all are named, the first that was not given may go without its name.
        positional = unnamed or [name for name in rule.parameters if name not in named][:1]
        return next(self._onward(rule, list(rule.parameters), known, bare, named, positional), None)

    @property
    def refusal(self) -> Refusal:
        """That of the reading which got furthest."""
        return min(self._refusals, key=lambda met: met[0])[1]

    def _onward(
        self,
        rule: MoveRule,
        names: Sequence[str],
        known: Known,
        bare: Words,
        named: dict[str, Words],
        positional: Sequence[str],
    ) -> Iterator[Known]:
        if not names:
            if bare:
                spare = f"Nothing more is needed here, but there is “{' '.join(bare)[:80]}”."
                self._refusals.append((len(bare), Refusal(f"{spare} Write it as: {rule.usage}.")))
            else:
                yield known
            return
        name, is_bare = names[0], names[0] in positional
        typed, is_last = (bare, name == positional[-1]) if is_bare else (named.get(name, ()), True)
        try:
            parameter = rule.parameter(name, self._state, self._tables, known)
            for value, rest in parameter.readings(typed, key_of(name), is_last=is_last):
                if rest and not is_bare:
                    continue
                chosen, left = {**known, name: value}, rest if is_bare else bare
                try:
                    rule.require(self._state, self._tables, chosen, name)
                except Refusal as refusal:
                    self._refusals.append((len(left), refusal))
                    continue
                yield from self._onward(rule, names[1:], chosen, left, named, positional)
        except Refusal as refusal:
            self._refusals.append((len(bare), refusal))


def _split(rule: MoveRule, words: Words) -> tuple[Words, dict[str, Words]]:
    """The words before the first `name=value`, and those of each name. Other words continue a value."""
    if not rule.named:
        return words, {}
    keys = {loosely(alias): name for name, given in rule.named.items() for alias in given.aliases}
    keys |= {loosely(name): name for name in rule.named}
    named: dict[str, Words] = {"": ()}
    name, unkeyed = "", sum(not rule.is_keyed(each) for each in rule.parameters)
    for at, word in enumerate(words):
        key, equals, value = word.partition("=")
        # A name or free text may hold a “=”, and a form sends each as one word.
        if not equals or (at < unkeyed and not name and loosely(key) not in keys):
            named[name] += (word,)
            continue
        name = keys.get(loosely(key)) or find(key, map(key_of, rule.named), "argument")
        if name in named:
            raise Refusal(f"“{key_of(name)}” is given twice.")
        named[name] = (value,)
    return named.pop(""), named
