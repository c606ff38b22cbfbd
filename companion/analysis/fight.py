"""The odds of a fight, estimated from the trackers and saved rolls of an evening.

In turn order, each who stands picks a standing enemy at random. `Attack` hits if it reaches the target's
`AC`, and `Damage` comes off its `HP`. Each roll is drawn from its exact distribution.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain
from math import inf
from typing import Any, NamedTuple

from companion.analysis.estimates import Estimate, check_count, mean_of, share
from companion.analysis.rollouts import Stream, Streams
from companion.analysis.simulator import Progress, in_batches
from companion.core.errors import CompanionError, Refusal
from companion.core.names import find
from companion.core.words import listed
from companion.dice.exact.distribution import distribution
from companion.evening import foes, initiative, rolls, turns
from companion.evening.model import Entrant, Evening, Order, SavedRoll

#: A fight that is still going on then is called off, and is no win.
MAX_ROUNDS = 200
_BATCH = 250
#: With fewer fights, to start other processes takes longer than to fight.
_WORTH_WORKERS = 50_000
METHOD = (
    "In turn order, each who stands strikes once at a standing enemy, picked at random. Attack hits if it "
    "reaches AC, and Damage comes off HP. Nobody heals, flees, scores a critical hit or minds a condition."
)


class Roll(NamedTuple):
    """Each total, and the chance of that total or an earlier one."""

    totals: Sequence[Any]
    tops: Sequence[float] = (1.0,)
    #: Whether it says yes or no by itself, as `d100 <= 45` does.
    is_test: bool = False

    def draw(self, luck: Stream) -> Any:
        return self.totals[bisect_right(self.tops, luck())]


@dataclass(frozen=True)
class Fighter:
    name: str
    is_player: bool
    hp: int
    armour: int | None
    attack: Roll | None
    damage: Roll | None
    #: Its score in the turn order, if it has one, and what breaks a tie.
    score: Roll | None
    serial: int
    #: Whether it has had its turn in the round that is under way.
    has_acted: bool

    def can_hurt(self, target: "Fighter") -> bool:
        if not self.damage or max(self.damage.totals) <= 0:
            return False
        return not self.attack or _hits(self.attack, max(self.attack.totals), target)


def _hits(attack: Roll, total: Any, target: Fighter) -> bool:
    return bool(total if attack.is_test else total >= target.armour)


class Outcome(NamedTuple):
    is_won: bool
    someone_fell: bool
    rounds: int
    is_called_off: bool = False


@dataclass(frozen=True)
class FightOdds:
    party_wins: Estimate
    #: That at least one player who stands now drops to 0.
    someone_falls: Estimate
    #: From now on.
    rounds: Estimate
    assumptions: Sequence[str]


class Fight:
    """The party as it stands, against the foes in the turn order or else against a prepared encounter."""

    def __init__(self, evening: Evening, players: Sequence[str], encounter: str = "") -> None:
        if encounter:
            evening = _with_encounter(evening, players, encounter)
        self._lowest_first = evening.order.lowest_first
        self.fighters, self.notes = _line_up(evening, players)
        self._check()

    def _check(self) -> None:
        for is_player, problem in ((True, "no player has HP above 0"), (False, "no foe has HP above 0")):
            if not any(each.is_player == is_player for each in self.fighters):
                raise Refusal(f"There is no fight to estimate: {problem}.")
        pairs = [(a, b) for a in self.fighters for b in self.fighters if a.is_player != b.is_player]
        for striker, target in pairs:
            if striker.damage and striker.attack and not striker.attack.is_test and target.armour is None:
                raise Refusal(f"{target.name} needs an AC, for {striker.name}’s Attack to reach.")
        hurting = {striker.name for striker, target in pairs if striker.can_hurt(target)}
        for each in self.fighters:
            if each.damage and each.attack and not each.attack.totals[1:] and each.name not in hurting:
                raise Refusal(f"{each.name}’s Attack has no dice, and never hits. Write it as in d20+4.")
        if not hurting:
            raise Refusal("Nobody can hurt anybody: a fight needs Damage, and an Attack that can hit.")
        if harmless := [each.name for each in self.fighters if each.name not in hurting]:
            self.notes.append(f"No Damage comes from {listed(harmless)}.")

    def _in_order(self, luck: Stream) -> list[Fighter]:
        sign = 1 if self._lowest_first else -1
        places = {
            each.name: (sign * each.score.draw(luck) if each.score else inf, each.serial)
            for each in self.fighters
        }
        return sorted(self.fighters, key=lambda each: places[each.name])

    def play(self, luck: Stream) -> Outcome:
        order, someone_fell = self._in_order(luck), False
        hp = {each.name: each.hp for each in order}
        enemies = {side: [each for each in order if each.is_player != side] for side in (True, False)}
        for number in range(1, MAX_ROUNDS + 1):
            for striker in order:
                if hp[striker.name] <= 0 or not striker.damage or (number == 1 and striker.has_acted):
                    continue
                standing = enemies[striker.is_player]
                target = standing[at := int(luck() * len(standing))]
                if striker.attack and not _hits(striker.attack, striker.attack.draw(luck), target):
                    continue
                hp[target.name] -= max(0, striker.damage.draw(luck))
                if hp[target.name] <= 0:
                    someone_fell |= target.is_player
                    del standing[at]
                    if not standing:
                        return Outcome(striker.is_player, someone_fell, number)
        return Outcome(False, someone_fell, MAX_ROUNDS, is_called_off=True)

    def _play_batch(self, seed: int, numbers: range) -> list[Outcome]:
        return [self.play(Streams(f"{seed}:{number}")["fight"]) for number in numbers]

    def odds(self, n: int, seed: int = 0, progress: Progress | None = None) -> FightOdds:
        check_count(n)
        spans = [range(first, min(first + _BATCH, n)) for first in range(0, n, _BATCH)]
        batches = [(partial(self._play_batch, seed, span), len(span)) for span in spans]
        (played,) = in_batches([batches], -1 if n >= _WORTH_WORKERS else 1, progress)
        wins, falls, rounds, called_off = zip(*chain.from_iterable(played), strict=True)
        notes = [METHOD, *self.notes]
        if count := sum(called_off):
            notes.append(f"{count:,} fights were called off after {MAX_ROUNDS} rounds, and count as not won.")
        return FightOdds(share(sum(wins), n, seed), share(sum(falls), n, seed), mean_of(rounds), notes)


def _with_encounter(evening: Evening, players: Sequence[str], name: str) -> Evening:
    rows = evening.prepared.encounters[find(name, evening.prepared.encounters, "encounter")]
    present = evening.foes
    staged = Evening(
        trackers=[each for each in evening.trackers if each.owner not in present],
        rolls=[each for each in evening.rolls if each.owner not in present],
        order=Order(lowest_first=evening.order.lowest_first, dice=evening.order.dice),
    )
    for row in rows:
        foes.bring_in(staged, players, row, None)
    return staged


def _line_up(evening: Evening, players: Sequence[str]) -> tuple[list[Fighter], list[str]]:
    """Who fights, and what had to be assumed about them."""
    order, acting = evening.order, turns.current(evening.order)
    entrants = {each.name: each for each in order.entrants}
    now = acting.due - 1 if acting else min((each.due for each in order.entrants), default=1)
    has_begun = order.round and entrants.keys() & set(players)
    absent = [name for name in players if name not in entrants] if has_begun else []
    names = [name for name in (*evening.foes, *players) if name not in absent]
    hit_points = {name: hp.value for name in names if (hp := evening.hp_of(name))}
    fighters, rolling = [], dict[str, list[str]]()
    for serial, name in enumerate(names, order.serials + 1):
        if hit_points.get(name, 0) <= 0:
            continue
        entrant = entrants.get(name) or Entrant(name=name, serial=serial, player=True)
        score = None if entrant.score is None else Roll([entrant.score])
        dice = rolls.initiative_of(evening, name) if entrant.player else evening.roll_for(name, "Initiative")
        if dice and not score:
            score = _roll(evening, rolls.for_a_place(dice))
            if not dice.name:
                rolling.setdefault(dice.expression, []).append(name)
        armour = evening.tracker_for(name, "AC")
        attack, damage = (_own(evening, name, what) for what in ("Attack", "Damage"))
        has_acted = entrant.due > now and entrant is not acting
        fighters.append(
            Fighter(
                name,
                entrant.player,
                hit_points[name],
                armour.value if armour else None,
                attack,
                damage,
                score,
                entrant.serial,
                has_acted,
            )
        )
    notes = {
        "Left out, as they are not in the turn order: {}.": absent,
        "Left out, as they have no HP: {}.": [name for name in names if name not in hit_points],
        "Down already: {}.": [name for name in players if hit_points.get(name, 1) <= 0],
        "Attack is a fixed number, with no die added: {}.": [
            f.name for f in fighters if f.attack and not f.attack.totals[1:]
        ],
        "Without an Attack, every blow hits: {}.": [f.name for f in fighters if f.damage and not f.attack],
    }
    said = [text.format(listed(who)) for text, who in notes.items() if who]
    return fighters, said + [f"Initiative is {dice} for {listed(who)}." for dice, who in rolling.items()]


def _own(evening: Evening, owner: str, role: str) -> Roll | None:
    """A saved roll, or a tracker that stands for a fixed amount."""
    if saved := evening.roll_for(owner, role):
        return _roll(evening, saved)
    tracker = evening.tracker_for(owner, role)
    return Roll([tracker.value]) if tracker else None


def _roll(evening: Evening, saved: SavedRoll) -> Roll:
    initiative.require_trackers(evening, saved)
    whose = f"{saved.owner}’s {saved.name or 'initiative'}"
    try:
        odds = distribution(saved.expression, rolls.values_of(evening, saved), dialect=saved.dialect)
    except CompanionError as error:
        raise Refusal(f"{whose} has no exact odds. {str(error).splitlines()[0]}") from None
    if not odds.is_numeric:
        raise Refusal(f"{whose} must give a number, or yes or no.")
    tops = [ways / odds.denominator for ways in accumulate(odds.ways.values())]
    return Roll(list(odds.ways), tops, odds.is_test)
