"""Take a prize, whose size is in a file beside this one."""

from pathlib import Path

from companion import Rules, move


class Prize(Rules, players=1):
    won: int = 0

    @move
    def take(self, tables, chance):
        self.won += int(Path(__file__).with_name("prize.csv").read_text())

    def result(self, tables):
        return [self.won] if self.won > 1000 else None
