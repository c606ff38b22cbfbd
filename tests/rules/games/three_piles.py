"""Take from a pile. Whoever takes the last counter wins."""

from companion import Rules, move


class ThreePiles(Rules, players=range(2, 5)):
    class Tables(Rules.Tables):
        piles: list[int] = [1, 2, 3]

    piles: list[int]
    taken: list[int]
    last: int | None = None

    def setup(self, tables, chance):
        self.piles = tables.piles
        self.taken = [0] * self.players

    @move(
        choices=lambda self, tables: [
            ("ABC"[at], count) for at, pile in enumerate(self.piles) for count in range(1, pile + 1)
        ]
    )
    def take(self, tables, chance, choice):
        """Take some counters from one pile."""
        pile, count = choice
        self.piles["ABC".index(pile)] -= count
        self.taken[self.turn] += count
        self.last, self.turn = self.turn, (self.turn + 1) % self.players

    def result(self, tables):
        if not any(self.piles):
            return [seat == self.last for seat in range(self.players)]
