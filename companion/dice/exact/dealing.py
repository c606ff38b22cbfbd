"""The joint odds of whatever is asked of some dice, without going through their throws.

A question adds up a score for each die in a view of the pool, such as its highest three, or finds the widest
set of equal faces in one. Ten d10 have ten billion throws, so the method turns the throw on its side. It goes
through the faces from one end, and at each asks only how many of the dice still in hand show it. If k of n
do, that is comb(n, k) ways times the face's own weight to the power k. Dice then arrive in sorted order, so
the number dealt so far says which of them a view keeps, and what they add to each sum is known at once.
Throws that agree on the dice dealt and the sets made have the same future, and are merged into one state. The
work grows with faces times states, and not with throws. For 4d6kh3: two dice show 6, which adds 12; none
shows 5; one shows 4, which adds 4 and fills the view; and the last may be any of 1 to 3, which is three ways.

All the sums are packed into one whole number, as digits are, so a state holds one table of ways by that
number. Two cases need no deal: where every view keeps all its dice the number is a plain sum over them, and
one die of a sorted pool is a binomial tail.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from math import comb, lcm, log10, prod
from operator import add, itemgetter, mul, sub
from typing import Any, NamedTuple

from companion.dice.exact.budget import Budget
from companion.dice.exact.mixing import Ways, added, dense_shape, merged, mixed
from companion.dice.exact.tally import Tally
from companion.dice.notation.pool import Keeps, dropped

#: Up to this many faces in all, adding dice one by one is quicker than making a polynomial.
_FEW_FACES = 12


class Kind(NamedTuple):
    """Like dice, with the ways for each face; or cards, with the copies of each."""

    number: int
    faces: Mapping[Any, int]
    replaced: bool = True


#: What one set of dice in an expression can turn out to be, each with a weight. Only explosions need several.
Source = Sequence[tuple[int, Sequence[Kind]]]


class View(NamedTuple):
    """Some sources, by position, and other views; of all of which some dice are kept."""

    members: Sequence["int | View"]
    keeps: Keeps = ()


class Ask(NamedTuple):
    """The sum of a score over the dice of each view; or, with no score, the widest set in the one view."""

    parts: Sequence[tuple[View, Callable[[Any], Any] | None]]


class _Window(NamedTuple):
    """A view once the kinds of dice are known."""

    size: int
    #: How many of its dice have been dealt, given how many of each kind have.
    passed: Callable[[Sequence[int]], int]
    #: Whether it holds all of its members' dice.
    is_whole: bool


class _Digit(NamedTuple):
    """Where one sum lies in the packed number."""

    place: int
    #: The least that the sum can be, and how many values it can take.
    low: int
    span: int
    #: Scores are multiplied by this, to make them whole.
    unit: int


class _Packing(NamedTuple):
    """What is asked, in the form that a deal works on."""

    #: The views whose scores are added up, and those whose widest set is wanted.
    sums: Sequence[_Window]
    widths: Sequence[_Window]
    #: By face, in the order of dealing: what one die adds to the packed number in each of `sums`.
    scores: Mapping[Any, Sequence[int]]
    #: By ask: its digit, or None for a widest set.
    digits: Sequence[_Digit | None] = ()


#: A number for each kind of dice, or for each view.
_Counts = tuple[int, ...]


class _Step(NamedTuple):
    """Some dice of one kind show the face that is being dealt."""

    #: The dice of each kind that have then been dealt.
    dealt: _Counts
    ways: int
    #: What they add to the packed number, and to this face's set in each of `widths`.
    gain: int
    widened: _Counts
    #: Whether every view is then full, so that the other dice no longer matter.
    is_final: bool


#: The dice dealt of each kind, the widest sets, and the sets of this face so far. The inner loop makes one
#: for every step, so it is a bare tuple.
_State = tuple[_Counts, _Counts, _Counts]


def deal(sources: Sequence[Source], asks: Sequence[Ask], budget: Budget) -> Ways:
    """The ways for each tuple of answers."""
    budget.spend(30 * (hands := prod(map(len, sources))))
    if hands == 1:
        return _answers([source[0][1] for source in sources], asks, budget)
    cases = (
        (prod(weight for weight, _ in case), _answers([kinds for _, kinds in case], asks, budget))
        for case in product(*sources)
    )
    return mixed(cases, budget)


def _window(view: int | View, places: Sequence[range], kinds: Sequence[Kind], rising: bool) -> _Window:
    if isinstance(view, int):
        own = places[view]
        size = sum(kinds[place].number for place in own)
        if len(own) == 1:
            return _Window(size, itemgetter(own[0]), True)
        return _Window(size, lambda dealt: sum(dealt[own.start : own.stop]), True)
    if len(view.members) == 1 and not view.keeps:
        return _window(view.members[0], places, kinds, rising)
    members = [_window(member, places, kinds, rising) for member in view.members]
    size, counters = sum(member.size for member in members), [member.passed for member in members]
    passed = counters[0] if len(counters) == 1 else lambda dealt: sum([count(dealt) for count in counters])
    low, high = dropped(size, view.keeps)
    if not (low or high):
        return _Window(size, passed, all(member.is_whole for member in members))
    kept, skipped = size - low - high, low if rising else high
    return _Window(kept, lambda dealt: max(0, min(passed(dealt) - skipped, kept)), False)


def _answers(sources: Sequence[Sequence[Kind]], asks: Sequence[Ask], budget: Budget) -> Ways:
    kinds: list[Kind] = []
    places = []
    for source in sources:
        places.append(range(len(kinds), len(kinds) + len(source)))
        kinds += source
    if not any(kind.number for kind in kinds):
        return {(0,) * len(asks): 1}
    sums, widths, scores, digits = packing = _packing(kinds, places, asks, budget)
    if len(kinds) == len(sums) == sums[0].size == 1 and kinds[0].replaced and not widths:
        return _unpacked({(): _one_rank(kinds[0], scores, sums[0], budget)}, digits, budget)
    if not widths and all(window.is_whole for window in sums):
        return _unpacked({(): _plain_sum(kinds, packing, budget)}, digits, budget)
    return _unpacked(_Deal(kinds, packing, budget).run(), digits, budget)


def _packing(kinds: Sequence[Kind], places: Sequence[range], asks: Sequence[Ask], budget: Budget) -> _Packing:
    parts = [part for ask in asks for part in ask.parts]
    # The deal ends early once every view is full, so it starts from the end that is kept.
    rising = all(view.keeps and view.keeps[-1][0] in ("kl", "dh") for view, _ in parts)
    faces = sorted({face for kind in kinds for face in kind.faces}, reverse=not rising)
    budget.allow_digits(sum(kind.number * log10(sum(kind.faces.values()) or 1) for kind in kinds))
    budget.spend(len(faces) * len(parts) * (2 + len(kinds)))

    sums: list[_Window] = []
    columns: list[list[int]] = []
    widths: list[_Window] = []
    digits: list[_Digit | None] = []
    place, has_fractions = 1, Fraction in map(type, faces)
    for ask in asks:
        if ask.parts[0][1] is None:
            widths.append(_window(ask.parts[0][0], places, kinds, rising))
            digits.append(None)
            continue
        scores = [list(map(score, faces)) for _, score in ask.parts if score]
        unit = lcm(*{value.denominator for column in scores for value in column}) if has_fractions else 1
        low = high = 0
        for (view, _), column in zip(ask.parts, scores, strict=True):
            sums.append(_window(view, places, kinds, rising))
            column = [int(value * unit) for value in column] if has_fractions else column
            low += sums[-1].size * min([0, *column])
            high += sums[-1].size * max([0, *column])
            columns.append([value * place for value in column])
        digits.append(_Digit(place, low, high - low + 1, unit))
        place *= high - low + 1
    rows = dict(zip(faces, zip(*columns, strict=True), strict=True)) if columns else dict.fromkeys(faces, ())
    return _Packing(sums, widths, rows, digits)


def _plain_sum(kinds: Sequence[Kind], packing: _Packing, budget: Budget) -> Ways:
    """No die's rank matters, so each adds its face's score in every view that holds its kind."""
    totals = []
    for at, kind in enumerate(kinds):
        one = [int(other == at) for other in range(len(kinds))]
        times = [window.passed(one) for window in packing.sums]
        scores = [sum(map(mul, times, packing.scores[face])) for face in kind.faces]
        totals.append(_sum_of(kind._replace(faces=merged(scores, kind.faces.values())), budget))
    return reduce(lambda left, right: added(left, right, budget), totals)


def _unpacked(found: Mapping[_Counts, Ways], digits: Sequence[_Digit | None], budget: Budget) -> Ways:
    offset = sum(digit.place * digit.low for digit in digits if digit)
    answers: Ways = {}
    for widths, packed in found.items():
        budget.spend(len(packed) * (1 + len(digits)) / 2)
        widest = iter(widths)
        columns: list[Sequence[Any]] = []
        for digit in digits:
            if digit is None:
                columns.append([next(widest)] * len(packed))
                continue
            place, low, span, unit = digit
            column = [(total - offset) // place % span + low for total in packed]
            columns.append(column if unit == 1 else [_exact(Fraction(value, unit)) for value in column])
        answers.update(zip(zip(*columns, strict=True), packed.values(), strict=True))
    return answers


def _exact(value: Fraction) -> int | Fraction:
    return value.numerator if value.denominator == 1 else value


def _sum_of(kind: Kind, budget: Budget) -> Ways:
    """The total of dice or cards whose faces are whole numbers."""
    count, faces, replaced = kind
    if count < 2:
        return dict(faces) if count else {0: 1}
    if replaced and count * len(faces) <= _FEW_FACES:
        total = dict(faces)
        for _ in range(count - 1):
            total = added(total, faces, budget)
        return total
    shape = dense_shape([(count, faces)]) if replaced else None
    if shape and shape.length < 30 * comb(count + min(len(faces), 20) - 1, count):
        budget.allow(shape)
        return Tally.of(faces).repeated(count).counts()
    packing = _Packing([_Window(count, itemgetter(0), True)], [], {face: (face,) for face in faces})
    return _Deal([kind], packing, budget).run()[()]


def _one_rank(kind: Kind, rows: Mapping[Any, Sequence[int]], window: _Window, budget: Budget) -> Ways:
    """One die of a sorted pool has been dealt as soon as enough dice have, which is a binomial tail."""
    count, whole = kind.number, sum(kind.faces.values())
    too_few = [dealt for dealt in range(count + 1) if not window.passed((dealt,))]
    budget.spend_on(len(rows) * (2 + 3 * len(too_few)), whole**count)
    choices = [(dealt, comb(count, dealt)) for dealt in too_few]
    scores: Ways = {}
    passed, waiting = 0, whole**count
    for face, (score,) in rows.items():
        passed += kind.faces[face]
        still = sum([ways * passed**dealt * (whole - passed) ** (count - dealt) for dealt, ways in choices])
        scores[score], waiting = scores.get(score, 0) + waiting - still, still
    return scores


class _Deal:
    """Deals the faces in order, and within a face each kind of dice that has it."""

    def __init__(self, kinds: Sequence[Kind], packing: _Packing, budget: Budget) -> None:
        self._kinds, self._packing, self._budget = kinds, packing, budget
        self._windows = [*packing.sums, *packing.widths]
        self._all = tuple(kind.number for kind in kinds)
        self._full = tuple(window.size for window in self._windows)
        self._no_sets = (0,) * len(packing.widths)
        #: By kind: the ways for one die to show a face that is still to come, or the cards that are left.
        self._left = [sum(kind.faces.values()) for kind in kinds]
        digits = sum(kind.number * log10(ways or 1) for kind, ways in zip(kinds, self._left, strict=True))
        #: What the budget is charged for one multiplication of numbers that long.
        self._cost = 0.35 + digits / 200
        self._filled_by: dict[_Counts, _Counts] = {}
        #: Faces with the same weight and scores, as in a count of successes, share their steps.
        self._steps_by: dict[object, dict[_Counts, list[_Step]]] = {}
        self._finished: defaultdict[_Counts, Ways] = defaultdict(dict)

    def run(self) -> dict[_Counts, Ways]:
        """The ways for each packed number, by the widest sets."""
        start = (0,) * len(self._kinds)
        states: dict[_State, Ways] = {(start, self._no_sets, self._no_sets): {0: 1}}
        self._filled(start)
        for face in self._packing.scores:
            showing = [at for at, kind in enumerate(self._kinds) if kind.number and kind.faces.get(face)]
            for at in showing:
                states = self._after(states, face, at, ends_face=at == showing[-1])
        return self._finished or {self._no_sets: {0: 1}}

    def _filled(self, dealt: _Counts) -> _Counts:
        """How many dice each view holds by now."""
        self._budget.spend(len(self._windows) * len(self._kinds) / 2)
        self._filled_by[dealt] = found = tuple([window.passed(dealt) for window in self._windows])
        return found

    def _steps(self, dealt: _Counts, face: Any, at: int, may_remain: int) -> list[_Step]:
        """One for each number of the dice of kind `at` that can show this face."""
        count, faces, replaced = self._kinds[at]
        weight, scores, first_width = faces[face], self._packing.scores[face], len(self._packing.sums)
        in_hand, before = count - dealt[at], self._filled_by[dealt]
        fewest, most = max(0, in_hand - may_remain), in_hand if replaced else min(in_hand, weight)
        self._budget.spend((most + 1 - fewest) * (3 + self._cost * 5))
        steps, already = [], sum(map(mul, scores, before))
        for taken in range(fewest, most + 1):
            now = (*dealt[:at], dealt[at] + taken, *dealt[at + 1 :])
            filled = self._filled_by.get(now) or self._filled(now)
            ways = comb(in_hand, taken) * weight**taken if replaced else comb(weight, taken)
            widened = tuple(map(sub, filled[first_width:], before[first_width:])) if self._no_sets else ()
            steps.append(
                _Step(now, ways, sum(map(mul, scores, filled)) - already, widened, filled == self._full)
            )
        return steps

    def _after(self, states: dict[_State, Ways], face: Any, at: int, ends_face: bool) -> dict[_State, Ways]:
        """The states once the dice of kind `at` that show this face have been dealt."""
        (count, faces, replaced), no_sets = self._kinds[at], self._no_sets
        self._left[at] -= faces[face]
        # The dice of a kind must all be dealt by its last face, and cards while enough are left.
        may_remain = count if replaced and self._left[at] else self._left[at]
        known = self._steps_by.setdefault((at, faces[face], self._packing.scores[face], may_remain), {})
        after: defaultdict[_State, Ways] = defaultdict(dict)
        for (dealt, widest, sets), totals in states.items():
            if (steps := known.get(dealt)) is None:
                steps = known[dealt] = self._steps(dealt, face, at, may_remain)
            self._budget.spend(len(steps) * (0.5 + len(no_sets) + len(totals) * self._cost))
            for now, ways, gain, widened, is_final in steps:
                wide, grown = widest, sets
                if widened != no_sets:
                    grown = widened if sets == no_sets else tuple(map(add, sets, widened))
                    wide = max(widest, grown) if len(grown) == 1 else tuple(map(max, widest, grown))
                if is_final:
                    into = self._finished[wide]
                    ways *= 1 if now == self._all else self._any_way(now)
                else:
                    into = after[now, wide, no_sets if ends_face else grown]
                for total, so_far in totals.items():
                    total += gain
                    into[total] = into.get(total, 0) + so_far * ways
        return after

    def _any_way(self, dealt: _Counts) -> int:
        """The ways in which the dice not yet dealt can fall."""
        ways = 1
        for (count, _, replaced), gone, left in zip(self._kinds, dealt, self._left, strict=True):
            ways *= left ** (count - gone) if replaced else comb(left, count - gone)
        return ways
