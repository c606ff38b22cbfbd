"""Everyone can see your mask but you. Ask the other guests about it, and name it before they name theirs.

On your turn, play a question or name your mask. Either way you then draw a question. A right name scores
{right} points and a wrong one costs {wrong}, and either way you get a new mask. The ball ends when the
questions run out.
"""

from companion import Cards, Hidden, Others, Own, Pile, Rules, Score, move


class MaskedBall(Rules, players=range(2, 6)):
    class Tables(Rules.Tables):
        cards: Cards = Cards("masked_ball.csv", undrawn=["asks", "beast"])
        right: int = 3
        wrong: int = 1
        hand: int = 2

    wardrobe: Hidden[Pile]
    questions: Hidden[Pile]
    mask: Others[list[Pile]]
    hand: Own[list[Pile]]
    clues: list[list[str]]
    points: Score[list[int]]

    def setup(self, tables, chance):
        self.wardrobe = Pile(card for card in Pile(tables.cards) if card.kind == "Mask")
        self.questions = Pile(tables.cards) - self.wardrobe
        self.mask = [self.wardrobe.draw(chance, 1, f"{seat}’s mask") for seat in self.seats]
        self.hand = [self.questions.draw(chance, tables.hand, f"{seat}’s hand") for seat in self.seats]
        self.clues = [[] for seat in self.seats]
        self.points = [0] * self.players

    def guests(self, tables, question):
        return [None] if question == "Mirror" else [seat for seat in self.seats if seat != self.turn]

    @move(question=lambda self, tables: self.hand[self.turn], guest=guests)
    def ask(self, tables, chance, question, guest):
        """Everyone hears the answer."""
        (mine,) = self.mask[self.turn]
        own = getattr(mine, question.asks)
        if guest is None:
            clue = own
        else:
            (theirs,) = self.mask[guest]
            if question.asks == "rank":
                clue = f"{'above' if own > theirs.rank else 'below'} {theirs.rank}"
            else:
                clue = own if own == (other := getattr(theirs, question.asks)) else f"not {other}"
        self.clues[self.turn].append(clue)
        self.hand[self.turn].remove(question)
        self.tell(
            f"{self.turn} plays {question}{'' if guest is None else f' on {guest}'}, and learns: {clue}"
        )
        self.pass_on(chance)

    def unseen(self, tables):
        worn = [card for seat in self.seats if seat != self.turn for card in self.mask[seat]]
        return [card for card in tables.cards if card.kind == "Mask" and card not in worn]

    @move(mask=unseen)
    def unmask(self, tables, chance, mask):
        """Name your own mask."""
        (worn,) = self.mask[self.turn]
        self.points[self.turn] += tables.right if mask == worn else -tables.wrong
        self.tell(f"{self.turn} names the {mask}, " + ("rightly" if mask == worn else f"but wore the {worn}"))
        self.mask[self.turn] = self.wardrobe.draw(chance, 1, f"{self.turn}’s mask")
        self.wardrobe.add(worn)
        self.clues[self.turn] = []
        self.pass_on(chance)

    def pass_on(self, chance):
        self.hand[self.turn] += self.questions.draw(chance, 1, f"{self.turn}’s question")
        self.turn = (self.turn + 1) % self.players

    def result(self, tables):
        if not self.questions:
            return self.points
