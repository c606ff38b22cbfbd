"""Questions about pools, gathered into batches that are answered together.

A question whose target is itself rolled waits for it, and is then answered given the answers that its pool
has already had.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from companion.dice.exact.dealing import Ask, Kind, Source, View, deal
from companion.dice.exact.mixing import Ways
from companion.dice.exact.parts import Part, State, choice, depending, remembered
from companion.dice.exact.sources import source_of
from companion.dice.exact.steps import Steps
from companion.dice.limits import MAX_DICE
from companion.dice.notation.arithmetic import whole_amount
from companion.dice.notation.pool import Deck, Pool
from companion.dice.notation.questions import keeps_for, scoring
from companion.dice.notation.syntax import NOTHING, ONE, Conditional, DiceError, Number, Operation
from companion.dice.notation.terms import (
    Applied,
    Mixed,
    Named,
    Question,
    Repeated,
    Sized,
    Term,
    constant,
    uses_named_dice,
)

#: The conditions on the way to a branch, each with whether it must hold.
Path = tuple[tuple[Part, bool], ...]


@dataclass(eq=False)
class _Batch:
    """Questions that are answered at once. Each is a sum of questions with a factor for each."""

    place: int
    sources: set[Term]
    inputs: list[Term]
    asks: list[list[tuple[int, Question]]] = field(default_factory=list)


def summands_of(term: Term, factor: int = 1) -> list[tuple[int, Question]]:
    """The questions, with their factors, if the term only adds up questions about one named pool."""
    if isinstance(term, Question):
        return [(factor, term)] if isinstance(term.pool, Named) and term.word != "widest" else []
    if not isinstance(term, Operation):
        return []
    if term.sign == "*" and isinstance(term.left, Number) and type(term.left.value) is int:
        return summands_of(term.right, factor * term.left.value)
    if term.sign in ("+", "-") and (
        right := summands_of(term.right, factor if term.sign == "+" else -factor)
    ):
        left = summands_of(term.left, factor)
        return left + right if left and left[0][1].pool is right[0][1].pool else []
    return []


class Questions:
    """`part` makes a part of any term that a pool depends on."""

    def __init__(self, steps: Steps, part: Callable[[Term], Part]) -> None:
        self.steps, self.budget, self.part = steps, steps.budget, part
        #: For each die that is no die but a total, what gives its face.
        self.bodies: dict[Term, Part] = {}
        self.settled_inputs: dict[Term, Part] = {}
        self.batches: list[_Batch] = []
        self.first_batches: dict[Term, _Batch] = {}
        self.answers: dict[object, Part] = {}

    def gather(self, pool: Term, inputs: list[Term], sources: set[Term]) -> None:
        """Find the numbers that must be known to lay a pool out, and the sets of dice that it has."""
        match pool:
            case Named(is_pool=True):
                self.gather(pool.term, inputs, sources)
            case Mixed():
                for member in pool.members:
                    self.gather(member, inputs, sources)
            case Conditional():
                inputs.append(pool.condition)
                self.gather(pool.yes, inputs, sources)
                self.gather(pool.no, inputs, sources)
            case _:
                sources.add(pool)
                if isinstance(pool, (Sized, Repeated)):
                    inputs += pool.inputs if isinstance(pool, Sized) else [pool.count]
                if not isinstance(pool, (Pool, Deck, Sized)) and (body := _body(pool)) not in self.bodies:
                    self.bodies[body] = self.part(body)

    def only_on(self, path: Path, term: Term, instead: Term) -> Term:
        """A number that is `term` where the path is taken, and `instead` elsewhere."""
        part, other = self.part(term), self.part(instead)
        for condition, holds in reversed(path):
            part = choice(self.budget, condition, *((part, other) if holds else (other, part)))
        stand_in = Applied("sum", term)
        self.settled_inputs[stand_in] = self.steps.settled(part)
        return stand_in

    def guarded(self, question: Question, path: Path) -> Question:
        """Named dice are asked ahead of any branch, so numbers that only suit this one give way elsewhere."""
        if isinstance(question.pool, Named) and None not in map(constant, question.inputs):
            return question
        inputs = [
            self.only_on(path, item, ONE) if constant(item) is None else item for item in question.inputs
        ]
        pool = question.pool
        if not isinstance(pool, Named):
            pool = Conditional(self.only_on(path, ONE, NOTHING), pool, NOTHING)
        return replace(question, pool=pool, inputs=inputs)

    def asked(self, summands: list[tuple[int, Question]], path: Path = ()) -> Part:
        if path and uses_named_dice(summands[0][1].pool):
            summands = [(factor, self.guarded(question, path)) for factor, question in summands]
        pool = summands[0][1].pool
        own = [item for _, question in summands for item in question.inputs]
        values = list(map(constant, own))
        key = None
        if isinstance(pool, Named) and None not in values:
            asks = [(factor, item.word, item.symbol, *item.comparisons) for factor, item in summands]
            key = (pool, *asks, *values)
            if key in self.answers:
                return self.answers[key]
        batch = self.first_batches.get(pool) if key else None
        if batch is None:
            inputs: list[Term] = []
            batch = _Batch(0, set(), inputs)
            self.gather(pool, inputs, batch.sources)
            inputs += own
            if not uses_named_dice(pool):
                batch.asks.append(summands)
                return self.answered([batch], [self.part(item) for item in inputs], alone=True)
            self.schedule(batch)
            self.first_batches.setdefault(pool, batch)
        place, index = batch.place, len(batch.asks)
        batch.asks.append(summands)
        self.answers[key] = answer = Part(lambda state: state[place][index], True, frozenset([place]))
        return answer

    def schedule(self, batch: _Batch) -> None:
        for item in batch.inputs:
            if item not in self.settled_inputs:
                self.settled_inputs[item] = self.steps.settled(self.part(item))
        earlier, sources = [], set(batch.sources)
        while linked := [item for item in self.batches if item not in earlier and item.sources & sources]:
            earlier += linked
            sources.update(*(item.sources for item in linked))
        batches = [*earlier, batch]
        inputs = [self.settled_inputs[item] for each in batches for item in each.inputs]
        joint = self.answered(batches, inputs, alone=False)
        places = [item.place for item in earlier]

        def by_past(state: State) -> dict[State, Ways]:
            known = sum(len(item.asks) for item in earlier)
            split: dict[State, Ways] = {}
            for answers, ways in joint.work(state).items():
                split.setdefault(answers[:known], {})[answers[known:]] = ways
            return split

        splits = remembered(by_past, joint.reads)

        def given_past(state: State) -> Any:
            return splits(state)[tuple(answer for place in places for answer in state[place])]

        batch.place = self.steps.add(
            replace(joint, work=given_past, reads=joint.reads.union(places)) if places else joint
        )
        self.batches.append(batch)

    def answered(self, batches: Sequence[_Batch], inputs: Sequence[Part], alone: bool) -> Part:
        """The ways for each tuple of answers to these batches, or for each answer to one question `alone`."""
        terms = [item for batch in batches for item in batch.inputs]

        def follow(state: State, values: Sequence[Any]) -> Ways:
            layout = _Layout(self, state, dict(zip(terms, values, strict=True)))
            asks = [layout.ask(summands) for batch in batches for summands in batch.asks]
            ways = deal(layout.sources, asks, self.budget)
            return {answers[0]: count for answers, count in ways.items()} if alone else ways

        sources = [item for batch in batches for item in batch.sources]
        bodies = [self.bodies[_body(item)] for item in sources if not isinstance(item, (Pool, Deck, Sized))]
        return depending(self.budget, follow, inputs, bodies)


def _body(source: Term) -> Term:
    """What gives the face of a die that is no die, but a total."""
    return source.body if isinstance(source, Repeated) else source


class _Layout:
    """Pools as `deal` takes them, once every number that they depend on is known."""

    def __init__(self, questions: Questions, state: State, values: dict[Term, Any]) -> None:
        self.questions, self.state, self.values = questions, state, values
        self.sources: list[Source] = []
        self.views: dict[Term, View] = {}

    def value(self, term: Term) -> Any:
        return self.values[term] if term in self.values else constant(term)

    def view(self, pool: Term) -> View:
        match pool:
            case Named(is_pool=True):
                return self.view(pool.term)
            case Mixed():
                return View([self.view(member) for member in pool.members], pool.keeps)
            case Conditional():
                return self.view(pool.yes if self.value(pool.condition) else pool.no)
        if pool not in self.views:
            self.views[pool] = self.source(pool)
        return self.views[pool]

    def source(self, term: Term) -> View:
        dice = term.build(list(map(self.value, term.inputs))) if isinstance(term, Sized) else term
        if isinstance(dice, (Pool, Deck)):
            self.sources.append(source_of(dice, self.questions.budget))
            return View([len(self.sources) - 1], dice.keeps if isinstance(dice, Pool) else ())
        count = whole_amount(
            self.value(term.count if isinstance(term, Repeated) else ONE), "A number of repeats"
        )
        if count > MAX_DICE:
            raise DiceError(f"That is {count:,} repeats; the limit is {MAX_DICE:,}.")
        faces = self.questions.bodies[_body(term)].ways(self.state) if count else {}
        self.sources.append([(1, [Kind(count, faces)])])
        return View([len(self.sources) - 1])

    def ask(self, summands: Sequence[tuple[int, Question]]) -> Ask:
        parts = []
        for factor, question in summands:
            view, amounts = self.view(question.pool), list(map(self.value, question.inputs))
            if keeps := keeps_for(question, amounts):
                view = View([view], keeps)
            score = scoring(question, amounts)
            if question.word == "sum" and isinstance(question.pool, Pool):
                score = question.pool.score
            if score and factor != 1:
                score = partial(_scaled, factor, score)
            parts.append((view, score))
        return Ask(parts)


def _scaled(factor: int, score: Callable[[Any], Any], face: Any) -> Any:
    return factor * score(face)
