"""Play a card each, and the higher takes the trick. Each player may draw one more card."""

from companion import Hidden, Own, Rules, move


class Tricks(Rules, players=2):
    class Tables(Rules.Tables):
        ranks: int = 3
        hand: int = 2

    hands: Own[list[list[int]]]
    pile: Hidden[list[int]]
    led: int = 0
    tricks: list[int] = [0, 0]
    drawn: set[int] = set()

    def setup(self, tables, chance):
        self.pile = [rank for rank in range(1, tables.ranks + 1) for _ in range(2)]
        self.hands = [self.deal(chance, tables.hand), self.deal(chance, tables.hand)]

    def deal(self, chance, count):
        cards = chance.draw("Deal", self.pile, count, ordered=False)
        for card in cards:
            self.pile.remove(card)
        return cards

    @move(when=lambda self, tables: self.turn not in self.drawn)
    def draw(self, tables, chance):
        self.drawn.add(self.turn)
        self.hands[self.turn] = sorted(self.hands[self.turn] + self.deal(chance, 1))

    @move(choices=lambda self, tables: self.hands[self.turn])
    def play(self, tables, chance, card):
        self.hands[self.turn].remove(card)
        if self.led and card != self.led:
            self.tricks[self.turn if card > self.led else 1 - self.turn] += 1
        self.led, self.turn = 0 if self.led else card, 1 - self.turn

    def result(self, tables):
        if not self.hands[self.turn]:
            lead = self.tricks[0] - self.tricks[1]
            return [lead, -lead]
