"""A player's page: the bulletin, and their own reports and holdings. The public seat gets the bulletin."""

import htpy as h

from companion.core.events import Entry
from companion.games.gossip import pieces
from companion.games.gossip.pieces import Record
from companion.widgets import forms, parts
from companion.widgets.panel import SeatPanel

_MARKS = {
    "routed": "Won",
    "held": "Won",
    "lost": "Lost",
    "crushed": "Crushed",
    "losses": "Losses",
    "quiet": "Quiet",
}
_KINDS: dict[str, tuple[str, parts.Mood]] = {
    "exposure": ("Exposed", "warn"),
    "intelligence": ("Spies", "accent"),
    "proposal": ("Rumour", "plain"),
    "holding": ("Holdings", "plain"),
}


class Board(SeatPanel):
    wants_log = False

    def render(self) -> h.Node:
        view = self.desk.view
        if "you" not in view:
            return parts.stack(
                self._bulletin(), self._auctions(), parts.muted(f"At court: {', '.join(view['court'])}.")
            )
        you = view["you"]
        return h.div(".gossip-columns")[
            parts.stack(self._bulletin(), self._auctions(), self._reports()),
            parts.stack(self._holdings(you), self._prospects(you), self._planting(you)),
        ]

    def _bulletin(self) -> h.Node:
        entries = self.desk.log("rumour", "auction", last=100)
        nothing = "The court is quiet. Rumours appear here as they spread."
        talk = pieces.by_round(entries, "bulletin", lambda entry: h.li[entry.text], nothing)
        return parts.card("Court bulletin", talk, mood="accent", aside=parts.badge("Everyone sees this"))

    def _auctions(self) -> h.Node:
        lots = self.desk.view["auctions"]
        return lots and parts.card("Open auctions", h.ul(".list")[[h.li[lot["notice"]] for lot in lots]])

    def _reports(self) -> h.Node:
        entries = self.desk.log("report", *_KINDS, last=100)
        reports = pieces.by_round(entries, "reports", _report, "Nothing to report yet.")
        return parts.card("Your reports", reports, aside=parts.badge("Only you see this"))

    def _holdings(self, you: Record) -> h.Node:
        locations = you["locations"]
        exposed = sum(location["exposed"] for location in locations.values())
        held = h.ul(".gossip-holdings")[
            [pieces.holding(name, location) for name, location in locations.items()]
        ]
        return parts.card(
            "Your holdings",
            pieces.attributes(you),
            held if locations else parts.empty("You hold no location."),
            aside=parts.badge(f"{exposed} of {len(locations)} exposed", "bad" if exposed else "good"),
        )

    def _prospects(self, you: Record) -> h.Node:
        odds = you["odds"]
        coming = [
            h.h3["When NPCs attack this round"],
            pieces.risks(odds),
            pieces.house_note(self.desk.view["house_values"]),
        ]
        return parts.card(
            "Your odds",
            not you["attacks_rolled"] and coming,
            h.h3[f"When something starts talk, at DI {you['di']}"],
            pieces.severity_bars(odds["severity"]),
        )

    def _planting(self, you: Record) -> h.Node:
        return parts.card(
            "Plant a rumour",
            [parts.notice([h.b["Waiting for the GM: "], text]) for text in you["proposals"]],
            [forms.option_form(self.desk, option) for option in self.desk.options()],
        )


def _report(entry: Entry) -> h.Node:
    result = entry.data.get("result", "")
    label, mood = _KINDS.get(entry.kind) or (_MARKS[result], pieces.RESULT_MOODS.get(result, "plain"))
    return h.li[parts.badge(label, mood), h.span[entry.text]]
