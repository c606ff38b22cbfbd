"""Somebody aboard wants this ship on the rocks. The crew wins if it lasts {nights} nights.

Each night all choose a station at once, and a wrecker may spring a leak there. Everyone learns who was where,
and which stations leak. Then all vote. Whoever alone has the most votes spends the next night in the brig.
The wreckers win at {sinks} leaks, or one more if they are two.
"""

from companion import Card, Cards, Own, Pile, Rules, Seat, Track, Undrawn, move

STATIONS = ["Hold", "Deck"]


class Wreckers(Rules, players=range(4, 8)):
    class Tables(Rules.Tables):
        roles: Cards = Cards("wreckers.csv", undrawn=["players"])
        nights: int = 5
        sinks: int = 3

    voyage: Track
    leaks: int
    brig: Seat | None = None
    role: Own[list[Card]]
    is_night: Undrawn[bool] = True

    def setup(self, tables, chance):
        aboard = Pile(card for card in Pile(tables.roles) if card.players <= self.players)
        self.role = [card for seat in self.seats for card in aboard.draw(chance, 1, f"{seat}’s role")]
        self.voyage = Track([*(f"Night {n + 1}" for n in range(tables.nights)), "Port"], ["Ship"])
        wreckers = [seat for seat in self.seats if self.is_wrecker(seat)]
        if wreckers[1:]:
            self.tell(f"The wreckers are {' and '.join(map(str, wreckers))}", to=wreckers)
        for seat in self.seats:
            if self.role[seat] == "Lookout":
                crew = [other for other in self.seats if other not in (seat, *wreckers)]
                self.tell(f"You can trust {chance.pick('Whom the Lookout trusts', crew)}", to=seat)

    def is_wrecker(self, seat):
        return self.role[seat].kind == "Wreckers"

    @move(
        together=True,
        when=lambda self, tables: self.is_night and self.turn != self.brig,
        station=STATIONS,
        deed=lambda self, tables: ["Work", "Wreck"] if self.is_wrecker(self.turn) else ["Work"],
    )
    def watch(self, tables, chance, station, deed):
        """Choose where you spend the night, and what you do there."""
        for place in STATIONS:
            if there := [seat for seat in self.seats if station[seat] == place]:
                self.leaks += (leak := any(deed[seat] == "Wreck" for seat in there))
                self.tell(f"{place}: {', '.join(map(str, there))}. {'A leak!' if leak else 'All is well.'}")
        self.voyage.move("Ship", 1)
        self.is_night, self.brig = False, None

    @move(
        together=True,
        when=lambda self, tables: not self.is_night,
        suspect=lambda self, tables: [seat for seat in self.seats if seat != self.turn],
    )
    def vote(self, tables, chance, suspect):
        """Name the one who should spend the next night in the brig."""
        self.tell(", ".join(f"{seat} accuses {suspect[seat]}" for seat in self.seats))
        most = [seat for seat in self.seats if suspect.count(seat) == max(map(suspect.count, suspect))]
        self.is_night, self.brig = True, None if most[1:] else most[0]
        self.tell("The vote is tied" if most[1:] else f"{self.brig} goes to the brig")

    def result(self, tables):
        wreckers = [self.is_wrecker(seat) for seat in self.seats]
        sunk = self.leaks >= tables.sinks + sum(wreckers) - 1
        if sunk or self.voyage["Ship"] == self.voyage.last:
            return [int(wrecker == sunk) for wrecker in wreckers]
