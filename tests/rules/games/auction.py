"""Two lots go to sealed bids. Whoever has no coins sits out."""

from companion import Own, Rules, move


class Auction(Rules, players=2):
    coins: Own[list[int]] = [2, 2]
    points: list[int] = [0, 0]
    lot: int = 0
    sold: int = 0

    def setup(self, tables, chance):
        self.lot = chance.roll("Lot", 1, 3).total

    @move(
        together=True,
        amount=lambda self, tables: range(coins + 1) if (coins := self.coins[self.turn]) else [],
    )
    def bid(self, tables, chance, amount):
        top = max(bid for bid in amount if bid is not None)
        winner = chance.pick("Tie", [seat for seat in self.seats if amount[seat] == top])
        self.coins[winner] -= top
        self.points[winner] += self.lot
        self.sold += 1
        self.setup(tables, chance)

    def result(self, tables):
        if self.sold == 2:
            return [(own == max(self.points)) / self.points.count(own) for own in self.points]
