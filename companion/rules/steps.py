"""A move as a player makes it on a screen: one tap after another, each among what can still be finished."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.core.commands import Option
from companion.core.errors import Refusal
from companion.core.game import Words
from companion.rules.declaring import Known, MoveRule
from companion.rules.forms import options_from
from companion.rules.parameters import Choice, OneOf, Parameter, Several, spelled
from companion.rules.wording import with_values

#: The tap that ends a choice of several. No option is written so.
DONE = "\n"
#: Options of several words each are taken word by word, if they are more than this.
_MOST_WHOLE = 16


class Tap(NamedTuple):
    key: str
    label: str
    #: The option itself. Its type says whether it is a card, a seat or a cell.
    value: Any = None


@dataclass
class Stage:
    """Where a move stands after some taps."""

    rule: MoveRule
    label: str
    help: str = ""
    #: What has been tapped so far, in words.
    chosen: list[str] = field(default_factory=list)
    #: What is to be chosen next, its options, and the fields that listing those has read.
    parameter: str = ""
    taps: Sequence[Tap] = ()
    read: Sequence[str] = ()
    #: In a choice of several: how many, and those that have been picked.
    wanted: range | None = None
    picked: Sequence[Tap] = ()
    #: Where the next thing is typed.
    forms: Sequence[Option] = ()
    #: The whole move, once nothing is left to choose.
    words: Words = ()
    #: Why the move is closed, if its condition says so.
    reason: str = ""

    @property
    def name(self) -> str:
        return self.rule.verbs[0][0]


class Stepper:
    """One move, for a state in which its maker is to move."""

    def __init__(self, rule: MoveRule, state: Any, tables: Any) -> None:
        self._rule, self._state, self._tables = rule, state, tables

    def after(self, taps: Sequence[str]) -> Stage | None:
        """`None` if the move is closed, or if these taps lead nowhere."""
        rule, given = self._rule, self._rule.offer.label
        stage = Stage(rule, given if given and isinstance(given, str) else rule.title)
        try:
            if not all(part(self._state, self._tables, {}) for part in rule.when if not part.needs):
                return None
        except Refusal as refusal:
            stage.reason = str(refusal)
            return None if taps else stage
        if given is None or not self._can_finish({}):
            return None
        stage.help = (
            "" if rule.help.needs else with_values(rule.help(self._state, self._tables, {}), self._tables)
        )
        return self._walk(stage, list(taps))

    def _can_finish(self, known: Known) -> bool:
        return any(True for _ in self._rule.ways_from(self._state, self._tables, known))

    def _walk(self, stage: Stage, taps: list[str]) -> Stage | None:
        rule, words, known = self._rule, self._rule.verbs[0], dict[str, Any]()
        for name in rule.parameters:
            parameter = self._watched(stage, name, known)
            if not isinstance(parameter, OneOf | Several):
                stage.forms = list(options_from(rule, self._state, self._tables, known, words, stage.chosen))
                return None if taps else stage
            choices = [
                choice
                for choice in parameter.choices()
                if rule.allows(self._state, self._tables, chosen := {**known, name: choice.value}, name)
                if self._can_finish(chosen)
            ]
            stage.parameter = name
            choice = (_several if isinstance(parameter, Several) else _one)(stage, choices, taps)
            if choice is None:
                return None if taps else stage
            words, known[name] = words + rule.spelled(name, choice), choice.value
            stage.taps, stage.picked, stage.wanted = (), (), None
        if callable(rule.offer.label):
            stage.label, stage.chosen = rule.label(self._state, self._tables, known), []
        stage.words = words
        return None if taps else stage

    def _watched(self, stage: Stage, name: str, known: Known) -> Parameter:
        """A card may lie both in a hand and in a market. What the rule reads says which of them is meant."""
        plain: Any = type(self._state)
        read: list[str] = []

        def note(state: Any, member: str) -> Any:
            read.append(member)
            return object.__getattribute__(state, member)

        self._state.__class__ = type(plain)(
            plain.__name__, (plain,), {"__slots__": (), "__getattribute__": note}
        )
        try:
            return self._rule.parameter(name, self._state, self._tables, known)
        finally:
            self._state.__class__, stage.read = plain, list(dict.fromkeys(read))


def _tap(value: Any) -> Tap:
    words = spelled(value)
    return Tap(" ".join(words), ", ".join(words), value)


def _one(stage: Stage, choices: Sequence[Choice], taps: list[str]) -> Choice | None:
    """The option that the first of the taps choose, which are used up. Else the stage asks for it."""
    if len(choices) == 1 and not choices[0].words:
        return choices[0]
    is_long = len(choices) > _MOST_WHOLE and all(
        type(each.value) is tuple and not each.names for each in choices
    )
    ways = [(list(_parts(choice) if is_long else [_whole(choice)]), choice) for choice in choices]
    while True:
        following = {way[0].key: way[0] for way, _ in ways}
        if list(following) != [DONE]:
            stage.taps = list(following.values())
            if not taps or taps[0] not in following:
                return None
            tap = following[taps.pop(0)]
            stage.chosen += [tap.label] * (tap.key not in (DONE, ""))
            ways = [(way, choice) for way, choice in ways if way[0].key == tap.key]
        ways = [(way[1:], choice) for way, choice in ways]
        if not ways[0][0]:
            return ways[0][1]


def _whole(choice: Choice) -> Tap:
    label = choice.label or (choice.names[0] if choice.names else ", ".join(choice.words))
    return Tap(choice.text, label or "None", choice.value)


def _parts(choice: Choice) -> Iterator[Tap]:
    yield from (_tap(part) for part in choice.value if part is not None)
    yield Tap(DONE, "Done")


def _several(stage: Stage, choices: Sequence[Choice], taps: list[str]) -> Choice | None:
    """As `_one`, for options that are picked in any order."""
    ways = [(Counter(each.text for each in choice.members), choice) for choice in choices]
    kinds = {each.text: _whole(each) for choice in choices for each in choice.members}
    picked: list[Tap] = []
    while True:
        so_far = Counter(tap.key for tap in picked)
        more = {key for way, _ in ways if so_far <= way for key in way - so_far}
        whole = next((choice for way, choice in ways if way == so_far), None)
        if taps and taps[0] in more:
            picked.append(kinds[taps.pop(0)])
        elif whole and (not kinds or taps[:1] == [DONE]):
            del taps[: bool(kinds)]
            stage.chosen += [tap.label for tap in picked]
            return whole
        else:
            sizes = [way.total() for way, _ in ways]
            stage.wanted, stage.picked = range(min(sizes), max(sizes) + 1), picked
            stage.taps = [tap for key, tap in kinds.items() if key in more] + [Tap(DONE, "Done")] * bool(
                whole
            )
            return None
