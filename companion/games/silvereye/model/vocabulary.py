"""Reading a row's trigger, condition and effect, and putting them into words."""

import operator
import re
from fractions import Fraction
from typing import NamedTuple

from companion.core.names import find, fold
from companion.core.numbers import decimal_text, exact, signed, whole
from companion.games.silvereye.model.cards import SUITS
from companion.games.silvereye.model.facts import ANY, CARDS, FACTS, PLAY, Moment
from companion.games.silvereye.model.hands import SHAPES

TRIGGERS = {
    "card": "For each scoring card",
    "assign": "On an assignment",
    "discard": "On a discard",
    "round-start": "When a round starts",
    "clear": "When a round is cleared",
    "buy": "After a purchase",
    "cool": "After cooling",
    "always": "",
    "use": "",
}
_HANDS = {shape.word for shape in SHAPES.values()}
_OF_CARDS = {name for name, fact in FACTS.items() if fact.triggers == CARDS}
_COMPARISONS = {
    ">=": (operator.ge, "at least"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "more than"),
    "<": (operator.lt, "less than"),
    "=": (operator.eq, "exactly"),
}
MAX_AMOUNT = 1000


class Verb(NamedTuple):
    """In `words`, `{n}` is the amount, `{s}` the amount with its sign, and `~` a plural s."""

    words: str
    triggers: tuple[str, ...]
    #: The least amount that makes sense, or None if the verb takes no amount.
    least: int | None = -MAX_AMOUNT


_LASTING, _ONCE = ("always", "use"), ("use",)
#: Numbers of the run that `always` changes while its row is held, and `use` changes for good.
ALLOWANCES = {
    "hand-size": Verb("{s} hand size", _LASTING),
    "assignments": Verb("{s} assignment~ every round", _LASTING),
    "discards": Verb("{s} discard~ every round", _LASTING),
    "slots": Verb("{s} character slot~", _LASTING),
    "settlement": Verb("{s} Credit~ at every settlement", _LASTING),
    "credit-cap": Verb("{s} to the Credit cap", _LASTING),
    "cooling": Verb("{s} to the load that cooling removes", _LASTING),
    "cooling-price": Verb("{s} to the price of cooling", _LASTING),
    "mastery-price": Verb("{s} to the price of mastery", _LASTING),
    "prices": Verb("{s} to the price of characters, modifications and protocols", _LASTING),
    "offers": Verb("{s} character~ on offer at each station", _LASTING),
}
#: Changes to cards of the deck that the player picks.
EDITS = {
    "remove": Verb("remove up to {n} card~ from the deck", _ONCE, 1),
    "copy": Verb("add {n} duplicate~ of one card to the deck", _ONCE, 1),
    "rank-up": Verb("raise up to {n} card~ by one rank", _ONCE, 1),
    "rank-down": Verb("lower up to {n} card~ by one rank", _ONCE, 1),
    **{
        f"to-{name.lower()}": Verb(f"turn up to {{n}} card~ into {name}", _ONCE, 1) for name in SUITS.values()
    },
    "match-rank": Verb("give up to {n} more card~ the rank of the first card picked", _ONCE, 1),
    "match-card": Verb("turn up to {n} more card~ into the first card picked", _ONCE, 1),
    "make-original": Verb("make up to {n} card~ Original", _ONCE, 1),
}
VERBS = {
    "add": Verb("{s} base", PLAY),
    "scale": Verb("score ×{n}", ("assign",), 0),
    "load": Verb("{s} load", ANY),
    "credits": Verb("{s} Credit~", ANY),
    "store": Verb("bank {s} lasting base", ANY[:-1]),
    "mastery": Verb("{s} mastery for {hand}", ANY, 1),
    "mastery-all": Verb("{s} mastery for every hand", ANY, 1),
    "marks": Verb("{s} mark~ of deck growth", ANY, 1),
    "keys": Verb("{s} Original Key~", ANY, 1),
    "extra-assignments": Verb("{s} assignment~ this round", (*CARDS, "round-start"), 1),
    "extra-discards": Verb("{s} discard~ this round", (*CARDS, "round-start"), 1),
    **ALLOWANCES,
    **EDITS,
    "face-down": Verb("one card in every {n} is drawn face down", ("always",), 1),
    "inspect": Verb("characters up to slot {n} have no effect", ("always",), 1),
    "original-character": Verb("the first character who is not yet Original becomes so", _ONCE, None),
    "record": Verb("flag this record", _ONCE, None),
    "reroll": Verb("reroll the next round's constraint to a different result", _ONCE, None),
    "shield": Verb("remove the next round's constraints", _ONCE, None),
}


class Clause(NamedTuple):
    fact: str
    comparison: str = ">="
    number: int = 1


class Action(NamedTuple):
    verb: str
    amount: Fraction | int = 1
    #: The amount applies once for every whole `every` of this fact.
    per: str = ""
    every: int = 1


class Effect(NamedTuple):
    trigger: str
    clauses: tuple[Clause, ...]
    actions: tuple[Action, ...]

    def fire(self, now: Moment) -> list[tuple[str, Fraction | int]]:
        """Each verb with its amount; nothing if the condition fails or the amounts come to nothing."""
        for fact, comparison, number in self.clauses:
            if not _COMPARISONS[comparison][0](FACTS[fact].read(now), number):
                return []
        fired = []
        for verb, amount, per, every in self.actions:
            if times := FACTS[per].read(now) // every if per else 1:
                fired.append((verb, amount**times if verb == "scale" else amount * times))
        return fired

    @property
    def pattern(self) -> tuple[object, ...]:
        """What is left without the numbers. Two effects with one pattern differ only in a number."""
        facts = frozenset(clause.fact for clause in self.clauses)
        actions = frozenset((action.verb, action.per) for action in self.actions)
        # A named hand scores a fixed number of cards, so "for each card" then only multiplies the amount.
        named = any(clause.fact in _HANDS and clause.number for clause in self.clauses)
        read = {*facts, *(action.per for action in self.actions)}
        alike = self.trigger == "card" and named and not read & _OF_CARDS
        return "assign" if alike else self.trigger, facts, actions

    def amount(self, verb: str) -> Fraction | int:
        return sum(action.amount for action in self.actions if action.verb == verb)

    def describe(self, opening: str = "") -> str:
        condition = " and ".join(_clause_text(clause, self.trigger) for clause in self.clauses)
        when = ", ".join(filter(None, [opening or TRIGGERS[self.trigger], condition and f"if {condition}"]))
        actions = ", and ".join(action_text(action, self.trigger) for action in self.actions)
        text = f"{when}: {actions}." if when else f"{actions}."
        return text[0].upper() + text[1:]


def _fact(text: str, trigger: str) -> str:
    fact = find(text, FACTS, "fact")
    if trigger not in FACTS[fact].triggers:
        raise ValueError(f"“{fact}” is known only to these triggers: {', '.join(FACTS[fact].triggers)}")
    return fact


def parse_condition(text: str, trigger: str) -> tuple[Clause, ...]:
    """Clauses joined by `and`: `FACT`, `not FACT` or `FACT >= N`."""
    clauses = []
    for part in fold(text).replace("≥", ">=").replace("≤", "<=").split(" and ") if text else ():
        match = re.fullmatch(r"not ([\w-]+)|([\w-]+)(?: ?([<>]=?|=) ?(\d{1,9}))?", part)
        if not match:
            raise ValueError(f"“{part[:60]}” is not a clause such as “lower”, “not faces” or “load >= 50”")
        fact = _fact(match[1] or match[2], trigger)
        if match[3] and FACTS[fact].kind == "flag":
            raise ValueError(f"“{fact}” is yes or no, so write “{fact}” or “not {fact}”")
        clauses.append(
            Clause(fact, "=", 0) if match[1] else Clause(fact, match[3] or ">=", whole(match[4] or 1))
        )
    return tuple(clauses)


def parse_actions(text: str, trigger: str) -> tuple[Action, ...]:
    """Actions joined by `and`: `VERB`, `VERB N`, `VERB N per FACT` or `VERB N per M FACT`."""
    return tuple(_action(part, trigger) for part in fold(text).split(" and "))


def _action(text: str, trigger: str) -> Action:
    match = re.fullmatch(r"([\w-]+)(?: (\S+)(?: per(?: ([1-9]\d{0,8}))? ([\w-]+))?)?", text)
    if not match:
        raise ValueError(f"“{text[:60]}” is not an effect such as “add 10” or “credits 1 per 2 hearts”")
    verb = find(match[1], VERBS, "effect")
    _, triggers, least = VERBS[verb]
    if trigger not in triggers:
        raise ValueError(f"“{verb}” works only with these triggers: {', '.join(triggers)}")
    if (least is None) != (match[2] is None):
        raise ValueError(f"“{verb}” takes {'no' if least is None else 'an'} amount")
    if least is None:
        return Action(verb)
    amount = exact(match[2]) if verb == "scale" else whole(match[2])
    if not least <= amount <= MAX_AMOUNT or amount == (1 if verb == "scale" else 0):
        raise ValueError(f"“{verb}” takes an amount from {least} to {MAX_AMOUNT} that changes something")
    if not match[4]:
        return Action(verb, amount)
    per = _fact(match[4], trigger)
    if verb in EDITS or FACTS[per].kind == "flag" or (verb == "scale" and FACTS[per].kind != "card"):
        raise ValueError(f"“{verb}” cannot be counted per “{per}”")
    return Action(verb, amount, per, int(match[3] or 1))


def _noun(fact: str, trigger: str, number: int) -> str:
    kind, words, _, _ = FACTS[fact]
    if kind == "gauge":
        return words[0].replace("~", "" if number == 1 else "s")
    adjective = {"assign": "scoring ", "discard": "discarded "}.get(trigger, "") if kind == "card" else ""
    return adjective + (words[0] if number == 1 else words[1])


def _clause_text(clause: Clause, trigger: str) -> str:
    fact, comparison, number = clause
    kind, words, _, _ = FACTS[fact]
    some, none = clause[1:] == (">=", 1), clause[1:] == ("=", 0)
    if kind == "flag":
        return words[1] if none else words[0]
    if kind == "gauge":
        return f"{words[1]} is {_COMPARISONS[comparison][1]} {number}"
    if not some and not none:
        amount = f"{_COMPARISONS[comparison][1].replace('less', 'fewer')} {number}"
        return f"there {'is' if number == 1 else 'are'} {amount} {_noun(fact, trigger, number)}"
    noun = _noun(fact, trigger, 1)
    one = f"{'an' if noun[0] in 'AEIOaeio' else 'a'} {noun}"
    if kind == "card" and trigger == "card":
        return f"it is not {one}" if none else f"it is {one}"
    return f"there is no {noun}" if none else f"there is {one}"


def action_text(action: Action, trigger: str) -> str:
    verb, amount, per, every = action
    hand = "the hand played" if trigger in PLAY else "the most mastered hand"
    text = VERBS[verb].words.replace("~", "" if abs(amount) == 1 else "s")
    text = text.format(n=decimal_text(amount, 4), s=signed(amount), hand=hand)
    if not per:
        return text
    noun = _noun(per, trigger, every)
    return f"{text} per {every} {noun}" if every > 1 else f"{text} per {noun}"
