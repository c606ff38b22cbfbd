"""Pull against a hidden drag, until the moves run out."""

from companion import Hidden, Rules, move


class Tug(Rules, players=2):
    class Tables(Rules.Tables):
        length: int = 2000

    drag: Hidden[int] = 0
    rope: int = 0
    pulls: int = 0

    def setup(self, tables, chance):
        self.drag = chance.roll("Drag", 1, 6).total

    @move(choices=lambda self, tables: (1, 2))
    def pull(self, tables, chance, force):
        felt = chance.roll("Grip", 1, 6).total > self.drag
        self.rope += (1 - 2 * self.turn) * force * felt
        self.pulls, self.turn = self.pulls + 1, 1 - self.turn

    def result(self, tables):
        if self.pulls % tables.length == 0 and self.pulls:
            return [int(self.rope > 0), int(self.rope <= 0)]
