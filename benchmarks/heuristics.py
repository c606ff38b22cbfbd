"""For each game, a sensible way to play in about ten lines. The bots are measured against these."""

from companion.rules.boards import Grid


def pig(view, moves, luck):
    mine, theirs = view.scores[view.seat], view.scores[1 - view.seat]
    is_racing = max(mine, theirs) >= 0.71 * view.tables.goal
    return "hold" if view.pot >= 21 + round((theirs - mine) / 8) and not is_racing and view.pot else "roll"


def shut_the_box(view, moves, luck):
    return max(moves, key=lambda move: sorted(move.choice or [], reverse=True))


def kuhn_poker(view, moves, luck):
    card = view.cards[view.seat]
    if "call" in moves:
        return "call" if card == "King" or (card == "Queen" and luck.random() < 1 / 3) else "fold"
    return "bet" if card == "King" or (card == "Jack" and luck.random() < 1 / 3) else "check"


def beacon(view, moves, luck):
    def worth(move):
        if move.name == "burn":
            return sum(card.light for card in move.choice)
        if move.name == "buy" and view.round < view.tables.rounds - 2:
            return 0.8 * move.choice.light + (1.2 * move.choice.coins if view.round < 5 else 0)
        return 0

    return max(moves, key=worth)


def heron(view, moves, luck):
    pond: Grid = view.pond
    pond[view.heron] = view.planter

    def spaces(move):
        card, cell = move.choice
        return card.bonus + [pond[near] for near in pond.neighbours(cell, diagonal=True)].count(view.seat)

    return max(luck.sample(moves, len(moves)), key=spaces)


def posy(view, moves, luck):
    mine, left = view.posy[view.seat], len(view.hand[view.seat]) - 1
    most = max(posy.count("Rose") for seat, posy in enumerate(view.posy) if seat != view.seat)

    def worth(move):
        card, held = move.choice, mine.count(move.choice)
        pair = card.pair * (1 if held % 2 else 0.4 * (left > 1))
        lead = card.most * (0.5 if held in (most - 1, most) else 0.1)
        return card.points + card.prick + pair + lead + card.variety * (len(set(mine) - {card}) + left / 3)

    return max(moves, key=worth)


def masked_ball(view, moves, luck):
    def fits(mask, clue):
        word, _, value = clue.rpartition(" ")
        if word in ("above", "below"):
            return (mask.rank > int(value)) == (word == "above")
        return (value in (mask.colour, mask.beast)) != (word == "not")

    names = [move for move in moves if move.name == "unmask"]
    names = [move for move in names if all(fits(move.choice, clue) for clue in view.clues[view.seat])]
    questions = [move for move in moves if move.name == "ask"]
    return luck.choice(names if len(names) <= 2 or not questions else questions)


def wreckers(view, moves, luck):
    if moves[0].name == "watch":
        return luck.choice([move for move in moves if "Wreck" in move] or moves)
    lines = [line for seen in view.observations for line in seen.text.splitlines()]

    def suspicion(move):
        name = str(move.choice)
        leaks = sum(1 / (1 + line.count(",")) for line in lines if name in line and "A leak" in line)
        return leaks - sum(name in line for line in lines if "All is well" in line or "trust" in line)

    return max(luck.sample(moves, len(moves)), key=suspicion)


def liars_dice(view, moves, luck):
    hand, (count, face) = view.hands[view.seat], view.last

    def slack(count, face):
        return hand.count(face) + len(hand) / view.tables.sides - count

    bids = [move for move in moves if move.name == "bid"]
    best = max(bids, key=lambda move: slack(*move.choice), default=None)
    if count and (best is None or slack(count, face) < -1 or slack(*best.choice) < -1):
        return "call"
    return best


def market(view, moves, luck):
    wanted = ["Castle", *(["Manor", "Cottage"] if view.turns > 36 else []), "Noble", "Groat"]
    return next((f"buy {card}" for card in wanted if f"buy {card}" in moves), "rest")
