"""Send the heron across the pond, and plant a lily where it lands. Lilies side by side carry your frog on.

Play a card to move the heron to an empty cell. Your frog swims 1 space, and 1 more for each of your lilies
around that cell, diagonals too. The first frog to reach space {stream} wins, or else the one in front when
the cards or the cells run out.
"""

from companion import Cards, Cell, Grid, Hidden, Own, Pile, Rules, Track, Undrawn, move


class Heron(Rules, players=range(2, 5)):
    class Tables(Rules.Tables):
        flights: Cards = Cards("heron.csv", undrawn=["far", "aside", "bonus"])
        side: int = 5
        stream: int = 15
        hand: int = 3

    pond: Grid
    stream: Track
    deck: Hidden[Pile]
    hand: Own[list[Pile]]
    heron: Undrawn[Cell]
    planter: Undrawn[int | None] = None

    def setup(self, tables, chance):
        self.pond = Grid(tables.side, tables.side)
        self.heron = Cell(tables.side // 2, tables.side // 2)
        self.pond[self.heron] = "Heron"
        self.stream = Track(tables.stream + 1, self.seats)
        self.deck = Pile(tables.flights)
        self.hand = [self.deck.draw(chance, tables.hand, f"{seat}’s hand") for seat in self.seats]

    def landings(self, tables, card):
        ways = [(down * card.far, right * card.aside) for down in (-1, 1) for right in (-1, 1)]
        reached = self.pond.around(self.heron, ways + [(right, down) for down, right in ways])
        return [cell for cell in reached if self.pond[cell] is None]

    @move(card=lambda self, tables: self.hand[self.turn], cell=landings)
    def play(self, tables, chance, card, cell):
        """Your lily shows once the heron has flown on."""
        self.land(cell, self.turn)
        lilies = [self.pond[near] for near in self.pond.neighbours(cell, diagonal=True)].count(self.turn)
        self.stream.move(self.turn, spaces := 1 + lilies + card.bonus)
        self.tell(f"{self.turn} plays {card} to {cell}, and swims {spaces}")
        self.spend(chance, card)

    def is_stuck(self, tables):
        return not any(self.landings(tables, card) for card in self.hand[self.turn])

    @move(
        when=is_stuck, card=lambda self, tables: self.hand[self.turn], cell=lambda self, _: self.pond.empty()
    )
    def discard(self, tables, chance, card, cell):
        """If no card can move the heron, put it on any empty cell. You neither plant nor swim."""
        self.land(cell, None)
        self.tell(f"{self.turn} discards {card}, and startles the heron to {cell}")
        self.spend(chance, card)

    def land(self, cell, planter):
        self.pond[self.heron] = self.planter
        self.heron, self.planter, self.pond[cell] = cell, planter, "Heron"

    def spend(self, chance, card):
        self.hand[self.turn].remove(card)
        self.hand[self.turn] += self.deck.draw(chance, min(1, len(self.deck)), f"{self.turn}’s hand")
        self.turn = (self.turn + 1) % self.players

    def result(self, tables):
        if self.stream.at(self.stream.last) or not (self.hand[self.turn] and self.pond.empty()):
            lead = max(self.stream[seat] for seat in self.seats)
            return [int(self.stream[seat] == lead) for seat in self.seats]
