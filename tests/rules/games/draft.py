"""Keep a card and pass the rest on. The highest sum wins."""

from companion import Own, Rules, move


class Draft(Rules, players=range(2, 4)):
    hands: Own[list[list[int]]]
    kept: Own[list[list[int]]]

    def setup(self, tables, chance):
        cards = chance.draw("Deal", range(1, 13), 3 * self.players)
        self.hands = [sorted(cards[seat :: self.players]) for seat in self.seats]
        self.kept = [[] for seat in self.seats]

    @move(together=True, card=lambda self, tables: self.hands[self.turn])
    def keep(self, tables, chance, card):
        for seat in self.seats:
            if card[seat] is not None:
                self.hands[seat].remove(card[seat])
                self.kept[seat].append(card[seat])
        self.hands = [*self.hands[1:], self.hands[0]]

    def result(self, tables):
        if not any(self.hands):
            sums = [sum(cards) for cards in self.kept]
            return [int(own == max(sums)) for own in sums]
