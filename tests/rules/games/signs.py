"""Rock, paper, scissors."""

from companion import Rules, move

SIGNS = ["Rock", "Paper", "Scissors"]


class Signs(Rules, players=2):
    class Tables(Rules.Tables):
        rock: int = 1

    gain: int | None = None

    @move(together=True, sign=SIGNS)
    def show(self, tables, chance, sign):
        for seat in self.seats:
            self.tell(f"{seat} shows {sign[seat]}")
        stake = tables.rock if set(sign) == {"Rock", "Scissors"} else 1
        self.gain = [0, stake, -stake][SIGNS.index(sign[0]) - SIGNS.index(sign[1])]

    def result(self, tables):
        if self.gain is not None:
            return [self.gain, -self.gain]
