"""Bots playing whole games, of any game that says who is to act, with what moves, and who won."""

from collections.abc import Callable, Sequence
from itertools import cycle
from random import Random
from zlib import crc32

from companion.core.chance import SeededChance
from companion.core.errors import Refusal
from companion.core.game import Bot, View, Words
from companion.play.match import Match

#: A game that is still going after this many moves is taken never to end.
MAX_MOVES = 20_000


def chance_for(seed: int, number: int) -> SeededChance:
    """The dice of one game of a run. They are the same under any tables and bots, and on any worker."""
    return SeededChance(Random(f"{seed}:{number}").getrandbits(62))


def fingerprint(match: Match) -> int:
    """Tells apart games that went differently, on any machine."""
    told = (event.text for _, events in match.steps for event in events)
    return crc32("\n".join([match.state.model_dump_json(), *told]).encode(errors="replace"))


def ask(bot: Bot, match: Match, seat: str, luck: Random) -> Words:
    """The move that a bot makes for a seat, knowing only what that seat does."""
    moves = match.moves(seat)
    try:
        return answer_of(bot, match.view(seat), moves, luck)
    except Exception:
        if moves:  # Asked only now, since a bot that plans its move never has them listed.
            raise
        raise Refusal(f"{seat} is to act and has no move, but the game has no result.") from None


def answer_of(bot: Bot, view: View, moves: Sequence[Words], luck: Random) -> Words:
    move = bot(view, moves, luck)
    if isinstance(move, str):
        return tuple(move.split())
    if not isinstance(move, tuple | list) or not move:
        raise Refusal(f"A bot must answer with one of its moves, such as {moves[0]}, not with {move!r:.60}.")
    return tuple(map(str, move))


def play_out(
    match: Match,
    bots: Sequence[Bot],
    key: str = "",
    *,
    stepwise: bool = False,
    until: Callable[[Match], object] | None = None,
    watch: Callable[[str, Words], object] | None = None,
) -> Match:
    """Play to a result, or until `until(match)`. Seats take the bots in order, and then again.

    Each seat has luck of its own, fixed by `key`. Where the GM has a choice, the first bot makes it.
    `watch` is shown each move before it is made.
    """
    seated = dict(zip(match.seats, cycle(bots)))
    lucks: dict[str, Random] = {}
    order, seat = Random(key), ""
    for _ in range(MAX_MOVES):
        if match.result is not None or (until and until(match)):
            return match
        if not (waiting := match.to_act):
            raise Refusal(f"{match.game.title} has no result here, and no seat is to act.")
        # Where several may act, a random one makes all its moves. Else those with fewer would finish first.
        if seat not in waiting:
            seat = waiting[0] if len(waiting) == 1 else order.choice(waiting)
        if seat not in lucks:
            lucks[seat] = Random(f"{key}:{seat}")
        if seat not in seated and len(chores := match.moves(seat)) == 1:
            words = chores[0]  # No bot is shown the GM's view for mere housekeeping.
        else:
            words = ask(seated.get(seat, bots[0]), match, seat, lucks[seat])
        if watch:
            watch(seat, words)
        try:
            match.do(seat, *words)
        except Refusal as refusal:
            if words in match.moves(seat):
                raise
            raise Refusal(f"The bot for {seat} chose “{' '.join(words)}”. {refusal}") from None
        if stepwise:
            match.reload()
    raise Refusal(f"A game of {match.game.title} had not ended after {MAX_MOVES:,} moves, and may never end.")
