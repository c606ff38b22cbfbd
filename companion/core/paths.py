"""Running a rule along every path that its luck can take.

A roll forks the path only when the rule looks at it, and only as finely as it looks: a rule that reads the
total of 20d6 has 101 paths. Use this through `companion.analysis.enumeration.outcomes`.
"""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, reduce
from math import comb, prod
from operator import add
from statistics import fmean, median
from typing import Any, NamedTuple, TypeVar

from companion.core.chance import Chance, Faces, Request, Roll
from companion.core.counts import as_ways, count_hands, handfuls, hands, ways_by_total
from companion.core.errors import Refusal
from companion.core.footprint import Footprint
from companion.core.loops import endings

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)

MAX_PATHS, MAX_FORKS = 500_000, 1000
#: A rule that is still going after this many paths has its size estimated from a few random ones.
_PATHS_BEFORE_ESTIMATE = 1000
_STEPS_BEFORE_ESTIMATE = 40
#: Additions needed to count the ways to each total of one roll.
_MAX_COUNTING = 10**7
_PROBES, _PROBE_GROUPS = 20, 5
_ADVICE = (
    "Where order does not matter, read roll.total or roll.sorted in place of roll.faces, and draw with "
    "ordered=False. Write a loop as chance.repeat, and a part that matters only through its result as "
    "chance.stage."
)


class TooManyPaths(Refusal):
    pass


class _Fork(NamedTuple):
    kind: str
    options: Sequence[tuple[Any, int | Fraction]]
    whole: int | Fraction


class _Parts:
    """The stages and loops of one rule, which are worked out apart from the paths that lead to them."""

    def __init__(self, max_paths: int, whole: object) -> None:
        self._max_paths, self._whole = max_paths, whole
        self._known: dict[object, tuple[Footprint, list[tuple[Any, int]]]] = {}
        #: By stage or step: the places that it alone can reach, and changes.
        self._private: dict[object, set[tuple[int, str]]] = {}

    @cached_property
    def _inner(self) -> "EnumeratingChance":
        inner = EnumeratingChance(self._max_paths)
        inner._parts = _Parts(self._max_paths, self._whole)
        return inner

    def options(self, rule: Callable[..., H], arguments: tuple[Hashable, ...]) -> list[tuple[H, int]]:
        try:
            noted, options = self._known.get(key := (rule, arguments, *map(type, arguments)), (None, []))
        except TypeError:
            raise Refusal("The arguments of chance.stage must be numbers, text or tuples.") from None
        if not (noted and noted.is_whole and noted.changed() <= self._private.get(rule, set())):
            if self._inner.paths >= self._max_paths:
                raise self._inner._too_many()
            with self.apart(rule, arguments) as noted:
                options = list(as_ways(self._inner._odds(lambda chance: rule(chance, *arguments))).items())
            self._known[key] = noted, options
        return options

    @contextmanager
    def apart(self, part: Callable[..., Any], arguments: tuple[Any, ...] = ()) -> Iterator[Footprint]:
        """Refuse a part that changes what the rest of the rule can read: every way is run, not just one."""
        noted = Footprint(part, *arguments)
        yield noted
        if changed := noted.changed():
            # What outlasts the rule and is the part's alone, such as a count of its calls, does no harm.
            lasting, shared = Footprint(self._whole), Footprint(self._whole, avoid={id(part)})
            if not changed <= lasting.places.keys() - shared.places.keys():
                raise Refusal(
                    f"{getattr(part, '__name__', 'A part of this rule')} changes something outside itself, "
                    "so it has no exact odds as a stage or as a step of chance.repeat. Let it return all "
                    "that comes of it."
                )
            self._private.setdefault(part, set()).update(changed)


class EnumeratingChance(Chance):
    _parts: _Parts

    def __init__(self, max_paths: int = MAX_PATHS) -> None:
        self._max_paths = max_paths
        self._forks: list[_Fork] = []
        #: The option being followed at each fork.
        self._taken: list[int] = []
        self._depth = 0
        self._top: int | Fraction = 1
        self._bottom: int | Fraction = 1
        self._probe: random.Random | None = None
        self._looping = False
        #: The number of paths followed so far.
        self.paths = 0

    def odds(self, rule: Callable[[Chance], H]) -> dict[H, Fraction]:
        self._parts = _Parts(self._max_paths, rule)
        return self._odds(rule)

    def _branch(self, max_paths: int) -> "EnumeratingChance":
        """Luck for a part of the same rule, which shares its stages."""
        branch = EnumeratingChance(max_paths)
        branch._parts = self._parts
        return branch

    def _odds(self, rule: Callable[[Chance], H]) -> dict[H, Fraction]:
        # Sums of whole numbers over each denominator are far quicker than sums of fractions.
        sums: dict[H, dict[Any, Any]] = {}
        start = self.paths
        while True:
            self._depth, self._top, self._bottom = 0, 1, 1
            result = rule(self)
            try:
                by_bottom = sums.setdefault(result, {})
            except TypeError:
                raise Refusal(
                    f"A rule's result or state cannot be a {type(result).__name__} or hold a list, since "
                    "equal ones are counted together. Use numbers, text and tuples."
                ) from None
            by_bottom[self._bottom] = by_bottom.get(self._bottom, 0) + self._top
            self.paths += 1
            if not self._advance():
                break
            if self.paths >= self._max_paths:
                raise self._too_many()
            if self.paths - start == _PATHS_BEFORE_ESTIMATE and self._estimate(rule) > 1.2 * self._max_paths:
                raise self._too_many()
        return {result: reduce(add, map(Fraction, parts.values(), parts)) for result, parts in sums.items()}

    def _advance(self) -> bool:
        while self._forks and self._taken[-1] == len(self._forks[-1].options) - 1:
            self._forks.pop()
            self._taken.pop()
        if self._forks:
            self._taken[-1] += 1
        return bool(self._forks)

    def _estimate(self, rule: Callable[[Chance], object]) -> float:
        """Knuth's estimate of the number of paths. The median keeps one freak path from refusing a rule."""
        probe = self._branch(self._max_paths)
        probe._probe = luck = random.Random(0)
        first = self._forks[0]

        def size() -> int:
            probe._forks, probe._taken, probe._depth = [first], [luck.randrange(len(first.options))], 0
            probe._top = probe._bottom = 1
            rule(probe)
            return min(prod(len(fork.options) for fork in probe._forks), 10**30)

        return median(fmean(size() for _ in range(_PROBES)) for _ in range(_PROBE_GROUPS))

    def _too_many(self) -> TooManyPaths:
        return TooManyPaths(
            f"This rule can go more than {self._max_paths:,} ways, too many to list for exact odds. {_ADVICE}"
        )

    def fork(self, kind: str, options: Callable[[], Iterable[tuple[T, int | Fraction]]]) -> T:
        """The option that this path takes among weighted ones, which are listed only on the first visit."""
        depth = self._depth
        if depth == len(self._forks):
            if depth >= MAX_FORKS:
                raise TooManyPaths(f"This rule can go on for more than {MAX_FORKS:,} rolls. {_ADVICE}")
            listed = list(options())
            self._forks.append(_Fork(kind, listed, sum(weight for _, weight in listed)))
            self._taken.append(self._probe.randrange(len(listed)) if self._probe else 0)
        fork = self._forks[depth]
        if fork.kind != kind:
            raise Refusal("This rule went two ways with the same dice, so it has luck or memory of its own.")
        option: T
        option, weight = fork.options[self._taken[depth]]
        self._depth, self._top, self._bottom = depth + 1, self._top * weight, self._bottom * fork.whole
        return option

    def _check_in_use(self) -> None:
        if self._looping:
            raise Refusal(
                "A step of chance.repeat, or a stage, must take its luck from the chance that it is given."
            )

    def _throw(self, request: Request) -> Roll:
        self._check_in_use()
        totals = request.count * (request.sides - 1) + 1
        if totals > self._max_paths or request.count * totals > _MAX_COUNTING:
            raise self._too_many()
        return _UnseenRoll(request, self)

    def _choose(self, label: str, weights: Sequence[int], name: Callable[[int], str]) -> int:
        self._check_in_use()
        return self.fork("pick", lambda: [(index, weight) for index, weight in enumerate(weights) if weight])

    def draw(
        self, label: str, items: Sequence[T], count: int, name: Callable[[T], str] = str, ordered: bool = True
    ) -> list[T]:
        self._check_in_use()
        self._check_draw(label, count, len(items))
        if not ordered:
            return list(self.fork("hand", lambda: self._hands(items, count)))
        kinds, copies = _kinds(items)
        drawn = []
        for _ in range(count):
            index = self._choose(label, copies, str)
            copies[index] -= 1
            drawn.append(kinds[index])
        return drawn

    def _hands(self, items: Sequence[T], count: int) -> Iterable[tuple[tuple[T, ...], int]]:
        kinds, copies = _kinds(items)
        if count_hands(copies, count) > self._max_paths:
            raise self._too_many()
        return hands(kinds, copies, count)

    def repeat(
        self,
        step: Callable[[H, Chance], H],
        state: H,
        until: Callable[[H], object] | None = None,
        *,
        times: int | None = None,
    ) -> H:
        self._check_in_use()
        self._check_loop(until, times)
        found: dict[H, Fraction] = {}
        # Working a loop out can look at an earlier roll, whose fork then comes before the loop's own.
        if self._depth == len(self._forks) or self._forks[self._depth].kind != "loop":
            # Each path of a step also costs a share in solving the loop, so it gets fewer of them.
            inner = self._branch(max(1, self._max_paths // 4))
            met: set[H] = set()
            costs: list[int] = []

            def follow(at: H) -> dict[H, Fraction]:
                # Even at the cheapest step so far, the states that are waiting may be far too many.
                foreseen = (
                    len(met) * min(costs) if len(costs) == _STEPS_BEFORE_ESTIMATE and times is None else 0
                )
                if inner.paths >= inner._max_paths or foreseen > 2 * inner._max_paths:
                    raise inner._too_many()
                before, odds = inner.paths, inner._odds(lambda chance: step(at, chance))
                costs.append(inner.paths - before)
                if len(costs) <= _STEPS_BEFORE_ESTIMATE:
                    met.update(later for later in odds if not (until and until(later)))
                return odds

            self._looping = True
            try:
                with self._parts.apart(step):
                    found = endings(follow, state, until, times)
            finally:
                self._looping = False
        return self.fork("loop", found.items)

    def stage(self, rule: Callable[..., H], *arguments: Hashable) -> H:
        self._check_in_use()
        options: list[tuple[H, int]] = []
        # Working a stage out can look at an earlier roll, whose fork then comes before the stage's own.
        if self._depth == len(self._forks) or self._forks[self._depth].kind != "stage":
            self._looping = True
            try:
                options = self._parts.options(rule, arguments)
            finally:
                self._looping = False
        return self.fork("stage", lambda: options)

    def _handful(self, count: int, sides: int, total: int | None) -> Faces:
        if comb(count + sides - 1, count) > self._max_paths:
            raise self._too_many()
        throws = handfuls(count, sides)
        return self.fork("handful", lambda: (item for item in throws if total in (None, sum(item[0]))))

    def _in_order(self, count: int, sides: int, total: int | None, handful: Faces | None) -> Faces:
        """The faces one by one, given whatever the rule has already seen of them."""
        if handful is not None:
            return tuple(self.draw("", handful, count))
        faces: list[int] = []
        for later in reversed(range(count)):
            faces.append(self.fork("face", lambda: _next_faces(later, sides, total, faces)))  # noqa: B023
        return tuple(faces)


def _next_faces(later: int, sides: int, total: int | None, seen: Sequence[int]) -> list[tuple[int, int]]:
    if total is None:
        return [(face, 1) for face in range(1, sides + 1)]
    ways, rest = ways_by_total(later, sides), total - sum(seen)
    return [(face, ways[rest - face]) for face in range(1, sides + 1) if rest - face in ways]


def _kinds(items: Sequence[T]) -> tuple[list[T], list[int]]:
    """One of each set of equal cards, and how many there are of it."""
    kinds: dict[object, list[T]] = {}
    for item in items:
        try:
            kinds.setdefault((type(item), item), []).append(item)
        except TypeError:
            kinds.setdefault(id(item), []).append(item)
    return [equal[0] for equal in kinds.values()], [len(equal) for equal in kinds.values()]


class _UnseenRoll(Roll):
    """Dice under a cup. Each of `total`, `sorted` and `faces` is settled when it is first read."""

    _chance: EnumeratingChance
    _path: int

    def __init__(self, request: Request, chance: EnumeratingChance) -> None:
        vars(self).update(request=request, _chance=chance, _path=chance.paths)

    def _source(self) -> EnumeratingChance:
        if self._path != self._chance.paths:
            raise Refusal("A roll was read after its rule had ended. Return its total or its faces instead.")
        return self._chance

    @cached_property
    def total(self) -> int:
        if seen := vars(self).get("faces") or vars(self).get("sorted"):
            return sum(seen)
        request = self.request
        return self._source().fork("total", lambda: ways_by_total(request.count, request.sides).items())

    @cached_property
    def sorted(self) -> Faces:
        if "faces" in vars(self):
            return tuple(sorted(self.faces))
        return self._source()._handful(self.request.count, self.request.sides, vars(self).get("total"))

    @cached_property
    def faces(self) -> Faces:
        chance, count = self._source(), self.request.count
        if count == 1:
            return (self.total,)
        return chance._in_order(count, self.request.sides, vars(self).get("total"), vars(self).get("sorted"))
