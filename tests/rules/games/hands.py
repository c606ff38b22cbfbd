"""Rock, paper, scissors, in which a win with rock counts double."""

from companion import Own, Rules, move

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Hands(Rules, players=2):
    shapes: Own[list[str]] = ["", ""]

    @move(choices=lambda self, tables: BEATS, secret=True)
    def show(self, tables, chance, shape):
        self.shapes[self.turn] = shape
        self.turn = 1 - self.turn
        return f"shows {shape}"

    def result(self, tables):
        first, second = self.shapes
        if second:
            won = (BEATS[first] == second) - (BEATS[second] == first)
            stake = 2 if {first, second} == {"rock", "scissors"} else 1
            return [won * stake, -won * stake]
