"""Find the highest card."""

from companion import GM, Field, Offer, Own, Refusal, Rules, Several, move


class Spies(Rules, players=3):
    cards: Own[list[int]]
    coins: list[list[int]]
    looks: int = 0
    winner: int = -1

    def setup(self, tables, chance):
        self.cards = chance.draw("Deal", range(1, 6), self.players)
        self.coins = [[1, 1, 2] for seat in self.seats]

    def rivals(self, tables):
        return [seat for seat in self.seats if seat != self.turn]

    @move(
        card=["Peek", "Rest"],
        target=lambda self, tables, card: self.rivals(tables) if card == "Peek" else [None],
    )
    def play(self, tables, chance, target, card):
        if card == "Peek":
            self.looks += 1
            self.tell(f"{self.turn} looks at {target}’s card")
            self.tell(f"{target} holds {self.cards[target]}", to=self.turn)
        self.turn = (self.turn + 1) % self.players

    @move(coins=lambda self, tables: Several(self.coins[self.turn], 1, 2))
    def spend(self, tables, chance, coins):
        for coin in coins:
            self.coins[self.turn].remove(coin)
        return coins

    def has_looked(self, tables):
        if not self.looks:
            raise Refusal("Look at a card first.")
        return True

    @move(when=has_looked, rival=rivals)
    def accuse(self, tables, chance, rival):
        self.winner = self.turn if self.cards[rival] == max(self.cards) else rival

    @move(Offer(to=GM), secret=True, player=lambda self, tables: self.seats, text=Field("text", "Hint"))
    def hint(self, tables, chance, player, text):
        self.tell(text, to=player)

    def result(self, tables):
        if self.winner >= 0:
            return [int(seat == self.winner) for seat in self.seats]
