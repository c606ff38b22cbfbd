"""Build a deck to feed your lighthouse. A card that you burn gives light, and is gone for good.

On your turn buy a card with the coins in your hand, or burn up to {grate} cards, or rest. Then discard your
hand and draw {hand}. The game ends with the round in which someone reaches {goal} light, or after {rounds}
rounds. The most light wins. Each deck starts with a quarter of the cards that have no cost.
"""

from companion import Cards, Hidden, Own, Pile, Rules, Score, Several, move


class Beacon(Rules, players=range(2, 5)):
    class Tables(Rules.Tables):
        cards: Cards = Cards("beacon.csv")
        hand: int = 4
        grate: int = 2
        goal: int = 20
        rounds: int = 15

    round: int = 1
    market: Pile
    hand: Own[list[Pile]]
    deck: Hidden[list[Pile]]
    discards: Hidden[list[Pile]]
    light: Score[list[int]]

    def setup(self, tables, chance):
        self.market = Pile(card for card in Pile(tables.cards) if card.cost)
        free = [card for card in tables.cards if not card.cost for _ in range(card.copies // 4)]
        self.deck = [Pile(free) for seat in self.seats]
        self.hand = [Pile() for seat in self.seats]
        self.discards = [Pile() for seat in self.seats]
        self.light = [0] * self.players
        for seat in self.seats:
            self.draw(chance, seat, tables.hand)

    def draw(self, chance, seat, count):
        while count and (self.deck[seat] or self.discards[seat]):
            if not self.deck[seat]:
                self.deck[seat], self.discards[seat] = self.discards[seat], Pile()
            (card,) = self.deck[seat].draw(chance, 1, f"{seat}’s hand")
            self.hand[seat].add(card)
            count += card.draws - 1

    def affordable(self, tables):
        coins = sum(card.coins for card in self.hand[self.turn])
        return [card for card in self.market if card.cost <= coins]

    @move(card=affordable)
    def buy(self, tables, chance, card):
        """Pay with the coins in your hand. The card goes to your discards."""
        self.market.remove(card)
        self.discards[self.turn].add(card)
        self.tell(f"{self.turn} buys {card}")
        self.pass_on(tables, chance)

    @move(cards=lambda self, tables: Several([c for c in self.hand[self.turn] if c.light], 1, tables.grate))
    def burn(self, tables, chance, cards):
        """Score the light on these cards. They leave the game."""
        self.hand[self.turn] -= cards
        self.light[self.turn] += (light := sum(card.light for card in cards))
        self.tell(f"{self.turn} burns {' and '.join(cards)} for {light} light")
        self.pass_on(tables, chance)

    @move
    def rest(self, tables, chance):
        """Only discard your hand and draw again."""
        self.tell(f"{self.turn} rests")
        self.pass_on(tables, chance)

    def pass_on(self, tables, chance):
        self.discards[self.turn] += self.hand[self.turn]
        self.hand[self.turn] = Pile()
        self.draw(chance, self.turn, tables.hand)
        self.turn = (self.turn + 1) % self.players
        self.round += self.turn == 0

    def result(self, tables):
        if self.turn == 0 and (max(self.light) >= tables.goal or self.round > tables.rounds):
            return self.light
