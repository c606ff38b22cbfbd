"""Games that `solve` must refuse quickly, written as plainly as a designer would."""

# ruff: noqa: RET503, RUF012

from companion import Own, Rules, move


class Diary(Rules, players=1):
    """A list grows with each move. With one side to the die, there is only one way to play."""

    class Tables(Rules.Tables):
        sides: int = 6
        pages: int = 100_000

    throws: list[int] = []

    @move
    def write(self, tables, chance):
        self.throws.append(chance.roll("Die", 1, tables.sides).total)

    def result(self, tables):
        if len(self.throws) == tables.pages:
            return [sum(self.throws)]


class InARow(Rules, players=2):
    """Gomoku, or with `drops` Connect Four."""

    class Tables(Rules.Tables):
        width: int = 19
        height: int = 19
        row: int = 5
        drops: bool = False

    board: list[int]

    def setup(self, tables, chance):
        self.board = [0] * (tables.width * tables.height)

    def free(self, tables):
        empty = [cell for cell, stone in enumerate(self.board) if not stone]
        if tables.drops:
            return [cell for cell in empty if cell < tables.width or self.board[cell - tables.width]]
        return empty

    @move(choices=free)
    def place(self, tables, chance, cell):
        self.board[cell] = self.turn + 1
        self.turn = 1 - self.turn

    def result(self, tables):
        def stone(x, y):
            return self.board[y * tables.width + x] if 0 <= x < tables.width and 0 <= y < tables.height else 0

        for y in range(tables.height):
            for x in range(tables.width):
                for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)) if (own := stone(x, y)) else ():
                    if all(stone(x + across * step, y + up * step) == own for step in range(tables.row)):
                        return [1, -1] if own == 1 else [-1, 1]
        if all(self.board):
            return [0, 0]


class LiarsDice(Rules, players=2):
    class Tables(Rules.Tables):
        dice: int = 2
        sides: int = 6

    hands: Own[list[list[int]]]
    last: tuple[int, int] = (0, 0)
    called: bool = False

    def setup(self, tables, chance):
        self.hands = [list(chance.roll("Hand", tables.dice, tables.sides).sorted) for _ in range(2)]

    def higher(self, tables):
        bids = [(n, face) for n in range(1, 2 * tables.dice + 1) for face in range(1, tables.sides + 1)]
        return [bid for bid in bids if bid > self.last]

    @move(choices=higher)
    def bid(self, tables, chance, bid):
        self.last, self.turn = bid, 1 - self.turn

    @move(when=lambda self, tables: self.last > (0, 0))
    def call(self, tables, chance):
        self.called = True

    def result(self, tables):
        if self.called:
            count, face = self.last
            is_true = sum(hand.count(face) for hand in self.hands) >= count
            return [-1, 1] if is_true == (self.turn == 0) else [1, -1]
