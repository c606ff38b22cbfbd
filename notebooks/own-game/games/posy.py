"""Pick a flower and pass the rest on, all at once, until everyone has a posy of {hand}.

Each posy is then scored by the text on its cards and thrown away. The most points after {rounds} rounds win.
"""

from companion import Cards, Hidden, Own, Pile, Rules, Score, move


class Posy(Rules, players=range(2, 6)):
    class Tables(Rules.Tables):
        flowers: Cards = Cards("posy.csv")
        hand: int = 6
        rounds: int = 2

    round: int
    garden: Hidden[Pile]
    hand: Own[list[Pile]]
    posy: list[Pile]
    points: Score[list[int]]

    def setup(self, tables, chance):
        self.points = [0] * self.players
        self.deal(tables, chance)

    def deal(self, tables, chance):
        self.round += 1
        self.garden = Pile(tables.flowers)
        self.hand = [self.garden.draw(chance, tables.hand, f"{seat}’s hand") for seat in self.seats]
        self.posy = [Pile() for seat in self.seats]

    @move(together=True, flower=lambda self, tables: self.hand[self.turn])
    def pick(self, tables, chance, flower):
        """Keep one card. The rest of your hand goes to the next player."""
        for seat in self.seats:
            self.hand[seat].remove(flower[seat])
            self.posy[seat].add(flower[seat])
        self.tell(", ".join(f"{seat} picks {flower[seat]}" for seat in self.seats))
        self.hand = [self.hand[seat - 1] for seat in self.seats]
        if not any(self.hand):
            for seat in self.seats:
                self.points[seat] += (worth := self.worth(seat))
                self.tell(f"{seat} scores {worth} for {self.posy[seat]}")
            if self.round < tables.rounds:
                self.deal(tables, chance)

    def worth(self, seat):
        posy, rivals = self.posy[seat], [self.posy[other] for other in self.seats if other != seat]
        kinds, total = set(posy), -sum(card.prick for rival in rivals for card in rival)
        for card in kinds:
            count = posy.count(card)
            total += count * (card.points + card.variety * (len(kinds) - 1)) + count // 2 * card.pair
            if all(count > rival.count(card) for rival in rivals):
                total += card.most
        return total

    def result(self, tables):
        if not any(self.hand):
            return self.points
