"""The moves that are open in a position of a one-file game, and the one that some words mean."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Self, TypeVar

from companion.core.chance import Chance
from companion.core.errors import Refusal
from companion.core.game import Words
from companion.core.names import fold
from companion.core.words import spoken
from companion.rules.cards import Card
from companion.rules.declaring import Known, MoveRule
from companion.rules.faults import Endless, blamed, fault_in
from companion.rules.packing import size_of
from companion.rules.parameters import MAX_CHOICES, Parameter, spelled
from companion.rules.parsing import Parser
from companion.rules.remembering import Remembered

CALLS_RULES = True
MAX_CHOICE_TEXT = 200
_PUNCTUATION = str.maketrans(",()", "   ")
W = TypeVar("W", bound=Words)


class Move(tuple[str, ...]):
    """A move's words, such as `("shut", "3", "4")`. It also equals its text, `"shut 3 4"`."""

    name: str
    #: The values of its parameters, as the rule takes them.
    arguments: tuple[Any, ...]

    def __new__(cls, name: str, words: Iterable[str] = (), arguments: tuple[Any, ...] = ()) -> Self:
        self = super().__new__(cls, (name, *words))
        self.name, self.arguments = name, arguments
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self[1:]

    def __eq__(self, other: object) -> bool:
        return str(self) == other if isinstance(other, str) else tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __str__(self) -> str:
        return " ".join(self)

    def __repr__(self) -> str:
        return repr(str(self))

    @property
    def choice(self) -> Any:
        """The value of its one parameter, a tuple if it has several, or `None`."""
        return self.arguments[0] if len(self.arguments) == 1 else self.arguments or None

    @property
    def title(self) -> str:
        return spoken(self.name)

    @property
    def label(self) -> str:
        return f"{self.title} {', '.join(self[1:])}".strip()


class Together(Move):
    """The one move of a position in which the seats choose at once.

    A seat that has not picked does so at random as it is played. So random play needs no special case.
    """

    #: For each seat that has any, its moves.
    offers: Mapping[int, Sequence[Move]]
    picks: Mapping[int, Move]

    @classmethod
    def of(cls, name: str, offers: Mapping[int, Sequence[Move]], picks: Mapping[int, Move]) -> Self:
        self = tuple.__new__(cls, (name,))
        self.name, self.arguments, self.offers, self.picks = name, (), offers, picks
        return self

    def picking(self, picks: Mapping[int, Move]) -> Self:
        return self.of(self.name, self.offers, picks)

    def by_seat(self, players: int, chance: Chance) -> list[list[Any]]:
        """The rule's arguments: each is a list by seat."""
        columns: list[list[Any]] = []
        for seat, moves in self.offers.items():
            if (pick := self.picks.get(seat)) is None:
                pick = moves[chance.roll("Choice", 1, len(moves)).total - 1] if moves[1:] else moves[0]
            columns = columns or [[None] * players for _ in pick.arguments]
            for at, value in enumerate(pick.arguments):
                columns[at][seat] = value
        return columns


def offers_of(turn: int, moves: Sequence[Move]) -> Mapping[int, Sequence[Move]]:
    """A position's moves by the seat that chooses among them."""
    if moves and isinstance(moves[0], Together):
        return moves[0].offers
    return {turn: moves} if moves else {}


class Lister:
    def __init__(
        self, rules: Mapping[str, MoveRule], tables: Any, cards: Mapping[str, Card], seats: Sequence[int]
    ) -> None:
        self._rules, self._tables, self.seats, self._cards = rules, tables, seats, cards
        self._listed = [rule for rule in rules.values() if rule.is_listed]
        self._has_together = any(rule.together for rule in rules.values())
        self._memory = Remembered(self._listed, tables, seats, Together.of)
        self._chosen: dict[tuple[str, Any], Move] = {}
        self._spelled: dict[Words, Move] = {}
        #: A move that has been listed by samples, since what may be typed for it has no end.
        self.unbounded: MoveRule | None = None

    def moves(self, state: Any) -> list[Move]:
        """Searches list moves millions of times, so only a new move or a mistake takes the general way."""
        turn = state.turn
        try:
            found: list[Move] = self._memory.moves(state)
        except Endless as error:
            raise blamed(error) from None
        except Exception:
            state.turn = turn
            found = [move for rule in self._listed for move in self._afresh(rule, state)]
        if self._has_together and len(found) > 1:
            self._check_alone(found)
        return found

    def _afresh(self, rule: MoveRule, state: Any) -> list[Move]:
        try:
            if rule.together:
                return self._together(rule, state)
            if rule.choices is None or any(condition.needs for condition in rule.when):
                return self._ways(rule, state)
            return self._choices(rule, state) if rule.allows(state, self._tables, {}) else []
        except Exception as error:
            raise blamed(error, rule.function) from None

    def _check_alone(self, found: Sequence[Move]) -> None:
        if together := next((move for move in found if isinstance(move, Together)), None):
            other = next(move.name for move in found if move is not together)
            problem = f"all choose this move at once, so “{other}” cannot be open too. Part them with when=."
            raise fault_in(self._rules[together.name].function, problem)

    def _choices(self, rule: MoveRule, state: Any) -> list[Move]:
        assert rule.choices
        name, choices, found = rule.verbs[0][0], rule.choices(state, self._tables), dict[Any, Move]()
        for count, choice in enumerate(choices):
            if count == MAX_CHOICES:
                raise _too_many(rule)
            try:
                found[choice] = self._chosen[name, choice]
            except (KeyError, TypeError):
                found[choice] = self._chosen[name, choice] = self._new_choice(rule, choice)
            self._memory.learn(rule, [choice], found[choice])
        # The order of a set of words differs from run to run, and a seed must always give the same game.
        return sorted(found.values()) if isinstance(choices, set | frozenset) else list(found.values())

    def _new_choice(self, rule: MoveRule, choice: Any) -> Move:
        _check_size(rule, choice)
        try:
            if choice is None:
                raise TypeError
            move = Move(rule.verbs[0][0], spelled(choice), (self._cards.get(choice, choice),))
        except TypeError:
            problem = f"a choice is a number, a string or a tuple of them, not {choice!r:.80}."
            raise fault_in(rule.function, problem) from None
        return _unique(rule, move, self._spelled)

    def _ways(self, rule: MoveRule, state: Any) -> list[Move]:
        def note(parameter: Parameter) -> None:
            if not parameter.is_finite:
                self.unbounded = rule

        ways = list(islice(rule.ways(state, self._tables, {}, note), MAX_CHOICES + 1))
        if len(ways) > MAX_CHOICES:
            raise _too_many(rule)
        found: dict[Words, Move] = {}
        for words, known in ways:
            _check_size(rule, words)
            self._memory.learn(rule, known.values(), _unique(rule, _move(rule, words, known), found))
        return list(found.values())

    def _together(self, rule: MoveRule, state: Any) -> list[Move]:
        turn, offers = state.turn, {}
        for seat, state.turn in enumerate(self.seats):
            if moves := self._ways(rule, state):
                offers[seat] = tuple(moves)
        state.turn = turn
        return [Together.of(rule.verbs[0][0], offers, {})] if offers else []

    def read(self, rule: MoveRule, seen: Callable[[], Any], words: Words, offered: Sequence[Move]) -> Move:
        """The move that a command of this rule means. `seen` gives the state, with its maker to move."""
        if exact := next((move for move in offered if tuple.__eq__(move, words)), None):
            return exact
        parser = Parser(state := seen(), self._tables)
        try:
            # Without named parameters, the whole list of what is open says most. A reason says more still.
            if rule.is_listed and not rule.has_named_parameters:
                for condition in rule.when:
                    if not condition.needs:
                        condition(state, self._tables, {})
                return find_move(words, offered)
            known = parser.read(rule, {}, words[1:])
        except Refusal:
            raise
        except Exception as error:
            raise blamed(error, rule.function) from None
        if known is None:
            raise parser.refusal
        move = _move(rule, _text_as_one(words[1:], known), known)
        return next((m for m in offered if (m.name, m.arguments) == (move.name, move.arguments)), move)


def _text_as_one(words: Words, known: Known) -> Words:
    """Free text at the end is one word, whether or not it was typed in quotes."""
    last = next(reversed(list(known.values())), None)
    count = len(last.split()) if isinstance(last, str) else 0
    return (*words[:-count], last) if count > 1 and " ".join(words[-count:]) == last else words


def _move(rule: MoveRule, words: Words, known: Known) -> Move:
    return Move(rule.verbs[0][0], words, tuple(known[name] for name in rule.arguments))


def _too_many(rule: MoveRule) -> Exception:
    return fault_in(rule.function, f"a move has at most {MAX_CHOICES:,} choices.")


def _check_size(rule: MoveRule, choice: Any) -> None:
    if size_of(choice, MAX_CHOICE_TEXT) > MAX_CHOICE_TEXT:
        raise fault_in(rule.function, f"a choice has at most {MAX_CHOICE_TEXT} values and characters.")


def _unique(rule: MoveRule, move: Move, by_words: dict[Words, Move]) -> Move:
    if (twin := by_words.setdefault(tuple(move), move)) is not move:
        raise fault_in(rule.function, f"the choices {twin.choice!r} and {move.choice!r} are written alike.")
    return move


def _key(words: Sequence[str]) -> list[str]:
    verb, *rest = words
    return [fold(verb).replace("-", "_"), *fold(" ".join(rest)).translate(_PUNCTUATION).split()]


def find_move(words: Sequence[str], moves: Sequence[W]) -> W:
    """The move that these words mean, in any letter case and with or without commas."""
    for move in moves:
        if move is words or tuple.__eq__(move, tuple(words)):
            return move
    matches = [move for move in moves if _key(move) == _key(words)]
    if len(matches) == 1:
        return matches[0]
    near = matches or [move for move in moves if _key(move)[0] == _key(words)[0]] or moves
    listed = "; ".join(map(str, near[:20])) + ("; …" if len(near) > 20 else "")
    problem = "could mean several moves" if matches else "is not open now"
    raise Refusal(f"“{' '.join(words)[:80]}” {problem}. Choose from: {listed}.")
