"""Games for the benchmarks, written as plainly as a designer would. Most use no cards or piles."""

# ruff: noqa: RET503, RUF012

from collections import Counter
from dataclasses import dataclass, field

from companion import Hidden, Own, Rules, Score, Several, move

#: Cost, coins, points and cards drawn.
CARDS = {
    "Penny": (0, 1, 0, 0),
    "Groat": (3, 2, 0, 0),
    "Noble": (6, 3, 0, 0),
    "Cottage": (2, 0, 1, 0),
    "Manor": (5, 0, 3, 0),
    "Castle": (8, 0, 6, 0),
    "Courier": (4, 0, 0, 2),
}
BOXES = ["chance", "yahtzee", "full house", "small straight", "large straight", "three alike", "four alike"]
BOXES += ["sixes", "fives", "fours", "threes", "twos", "ones"]


class Market(Rules, players=2):
    """A deck-builder with lists of names, a dict and shuffles."""

    supply: dict[str, int]
    decks: Hidden[list[list[str]]]
    hands: Own[list[list[str]]]
    discards: list[list[str]]
    points: list[int] = [0, 0]
    turns: int = 0

    def setup(self, tables, chance):
        self.supply = dict.fromkeys(CARDS, 8)
        self.decks, self.hands = [[], []], [[], []]
        self.discards = [["Penny"] * 7 + ["Cottage"] * 3 for _ in range(2)]
        for seat in range(2):
            self.draw(chance, seat, 5)

    def draw(self, chance, seat, count):
        while count and (self.decks[seat] or self.discards[seat]):
            if not self.decks[seat]:
                self.decks[seat] = chance.draw("Shuffle", self.discards[seat], len(self.discards[seat]))
                self.discards[seat] = []
            self.hands[seat].append(card := self.decks[seat].pop())
            count += CARDS[card][3] - 1

    def affordable(self, tables):
        coins = sum(CARDS[card][1] for card in self.hands[self.turn])
        return [card for card, left in self.supply.items() if left and CARDS[card][0] <= coins]

    @move(choices=affordable)
    def buy(self, tables, chance, card):
        self.supply[card] -= 1
        self.discards[self.turn].append(card)
        self.points[self.turn] += CARDS[card][2]
        self.rest(tables, chance)

    @move
    def rest(self, tables, chance):
        self.discards[self.turn] += self.hands[self.turn]
        self.hands[self.turn] = []
        self.draw(chance, self.turn, 5)
        self.turn, self.turns = 1 - self.turn, self.turns + 1

    def result(self, tables):
        if not self.supply["Castle"] or self.turns == 50:
            return self.points


@dataclass
class Runner:
    place: int = 0
    breath: int = 6
    hand: list[int] = field(default_factory=list)


class Relay(Rules, players=3):
    """A race with a dataclass for each seat."""

    runners: list[Runner]

    def setup(self, tables, chance):
        self.runners = [Runner(hand=list(chance.roll("Hand", 3, 6).faces)) for _ in range(3)]

    @move(choices=lambda self, tables: sorted(set(self.runners[self.turn].hand)))
    def run(self, tables, chance, card):
        runner = self.runners[self.turn]
        runner.hand.remove(card)
        runner.hand.append(chance.roll("Card", 1, 6).total)
        runner.place += min(card, runner.breath)
        runner.breath = max(1, runner.breath + 3 - card)
        self.turn = (self.turn + 1) % 3

    def result(self, tables):
        if self.turn == 0 and max(runner.place for runner in self.runners) >= 40:
            return [runner.place for runner in self.runners]


def worth(box, dice):
    counts, faces = sorted(Counter(dice).values()), set(dice)
    runs = [size for size in (4, 5) for low in (1, 2, 3) if set(range(low, low + size)) <= faces]
    if box in BOXES[7:]:
        return (face := 13 - BOXES.index(box)) * dice.count(face)
    return {
        "chance": sum(dice),
        "yahtzee": 50 * (counts == [5]),
        "full house": 25 * (counts == [2, 3]),
        "small straight": 30 * (4 in runs),
        "large straight": 40 * (5 in runs),
        "three alike": sum(dice) * (counts[-1] >= 3),
        "four alike": sum(dice) * (counts[-1] >= 4),
    }[box]


class Yahtzee(Rules, players=1):
    """The first so many boxes of the sheet, with no bonus or joker."""

    class Tables(Rules.Tables):
        boxes: int = 5

    dice: list[int] = []
    rolls: int = 3
    filled: dict[str, bool] = {}
    points: Score[list[int]] = [0]

    @move(when=lambda self, tables: self.rolls, keep=lambda self, tables: Several(self.dice, 0, 4))
    def roll(self, tables, chance, keep):
        self.dice = sorted(keep + chance.roll("Dice", 5 - len(keep), 6).sorted)
        self.rolls -= 1

    @move(
        when=lambda self, tables: self.dice,
        box=lambda self, tables: [box for box in BOXES[: tables.boxes] if box not in self.filled],
    )
    def score(self, tables, chance, box):
        self.points[0] += worth(box, self.dice)
        self.filled[box] = True
        self.dice, self.rolls = [], 3

    def result(self, tables):
        if len(self.filled) == tables.boxes:
            return self.points


class ConnectFour(Rules, players=2):
    columns: list[list[int]] = [[] for _ in range(7)]
    winner: int | None = None

    def run(self, column, row, right, up):
        count = 0
        while 0 <= (column := column + right) < 7 and 0 <= (row := row + up) < len(self.columns[column]):
            if self.columns[column][row] != self.turn + 1:
                break
            count += 1
        return count

    @move(choices=lambda self, tables: [at for at in range(7) if len(self.columns[at]) < 6])
    def drop(self, tables, chance, column):
        row = len(self.columns[column])
        self.columns[column].append(self.turn + 1)
        for right, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if self.run(column, row, right, up) + self.run(column, row, -right, -up) >= 3:
                self.winner = self.turn
        self.turn = 1 - self.turn

    def result(self, tables):
        if self.winner is not None:
            return [int(seat == self.winner) for seat in range(2)]
        if all(len(column) == 6 for column in self.columns):
            return [0.5, 0.5]
