"""The hand on a screen: picking cards, seeing what they would do, and entering physical draws."""

from collections.abc import Sequence
from functools import partial

import htpy as h

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.core.numbers import percent
from companion.core.words import counted
from companion.games.silvereye.model.cards import FIVE, SUITS, Card, parse_cards
from companion.games.silvereye.model.state import DIRECTIONS, Direction
from companion.games.silvereye.odds.advice import GAMBLE_SAMPLES, MAX_GAMBLE, Outlook
from companion.games.silvereye.odds.calculator import Calculation
from companion.games.silvereye.rules.rounds import shuffle_notice
from companion.games.silvereye.screens import parts as game_parts
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.seat.desk import Desk

_WARNINGS = {
    "now": "⚠ Collapses the run at once",
    "at settlement": "⚠ Settlement collapses the run",
    "projected": "⚠ On course to collapse at settlement",
}
_DISCARDS_SHOWN = 6
_LAST = {"assignments": "⚠ The last assignment", "cards": "⚠ The last cards"}


class HandArea:
    """What has been tapped lives in the page's memory, so it survives a reload, but not a change of hand."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._peeking = False

    def _signature(self) -> str:
        view = self.desk.view
        return f"{view['round']} {len(view['exhausted'])} {' '.join(view['face_up'])} {view['face_down']}"

    def _recall(self, what: str, count: int) -> list[int]:
        """The places that were tapped among so many cards, in order, unless the hand has changed since."""
        hand, places = current().memory.read(f"silvereye:{what}", tuple[str, list[int]]) or ("", [])
        return [place for place in places if hand == self._signature() and 0 <= place < count]

    def _remember(self, what: str, places: Sequence[int]) -> None:
        current().memory.write(f"silvereye:{what}", (self._signature(), places))

    def _picked(self) -> list[int]:
        """Places in the hand: the face-up cards in order, then the face-down ones."""
        return sorted(set(self._recall("picked", len(self.desk.view["hand"]))))[:FIVE]

    def _tap(self, place: int) -> None:
        picked = self._picked()
        if place not in picked and len(picked) == FIVE:
            raise Refusal("Five cards is the most. Put one back first.")
        self._remember("picked", sorted(set(picked) ^ {place}))

    def render(self, outlook: Outlook) -> h.Node:
        view, run = self.desk.view, outlook.run
        live = run.phase == "play" and self.desk.seat != PUBLIC
        picked = self._picked() if live else []
        counts = [
            parts.badge(f"Assignments {run.assignments}", "bad" if run.assignments <= 1 else "accent"),
            parts.badge(f"Discards {run.discards}", "accent"),
            parts.badge(f"Draw pile {view['draw_pile']}"),
        ]
        below: h.Node = None
        if run.phase == "deal":
            below = self._dealing(outlook)
        elif live:
            below = [self._selection(outlook, picked), self._tools(outlook, picked)]
        return parts.card("Hand", self._cards(outlook, picked, live), below, aside=counts)

    def _cards(self, outlook: Outlook, picked: Sequence[int], live: bool) -> h.Node:
        up = outlook.run.face_up
        places = list(range(len(up)))
        if current().memory.get("silvereye:sort") == "suit":
            places.sort(key=lambda place: list(SUITS).index(up[place].suit))
        backs: Sequence[Card | None] = [None] * outlook.face_down
        if self._peeking and self.desk.seat == GM:
            backs = parse_cards(self.desk.view["hand"][len(up) :])
        shown = [(place, up[place]) for place in places]
        cards = [
            game_parts.playing_card(
                outlook.tables,
                card,
                partial(self._tap, place) if live else None,
                picked=place in picked,
                note="face down" if card and place >= len(up) else "",
            )
            for place, card in [*shown, *enumerate(backs, len(up))]
        ]
        return h.div(".sv-hand", role="group", aria_label="The hand")[cards] if cards else None

    def _split(self, outlook: Outlook, picked: Sequence[int]) -> tuple[list[Card], list[str]]:
        up = outlook.run.face_up
        backs = [f"?{place - len(up) + 1}" for place in picked if place >= len(up)]
        return [up[place] for place in picked if place < len(up)], backs

    def _selection(self, outlook: Outlook, picked: Sequence[int]) -> h.Node:
        cards, backs = self._split(outlook, picked)
        if not picked:
            return parts.empty("Tap one to five cards to see what they would score.")
        words = [*map(str, cards), *backs]
        ways = h.div(".sv-ways")[[self._way(outlook, cards, len(backs), way, words) for way in DIRECTIONS]]
        if backs:
            return [
                h.h3[f"A gamble on {counted(len(backs), 'face-down card')} ", parts.house()],
                len(backs) > MAX_GAMBLE
                and parts.muted(f"Estimates from {GAMBLE_SAMPLES:,} samples. A rare result may be missing."),
                ways,
            ]
        calculation = Calculation(
            outlook.tables, *(outlook.forecast(cards, way).scored for way in DIRECTIONS)
        )
        hand = outlook.tables.hands[calculation.upper.hand]
        title = parts.row(
            h.h3[f"{hand.name}, level {calculation.upper.level}"],
            game_parts.chips(outlook.tables, calculation.upper.scoring),
            parts.house(),
        )
        return [title, ways, parts.fold("Every factor", game_parts.factors(calculation))]

    def _way(
        self, outlook: Outlook, cards: Sequence[Card], backs: int, way: Direction, words: Sequence[str]
    ) -> h.Node:
        if not backs:
            play = outlook.forecast(cards, way)
            score = f"{play.scored.score:,}"
            lines = [f"Load +{play.scored.load} → {play.load}", f"Surcharge +{play.surcharge} projected"]
            warning, fatal = _WARNINGS.get(play.collapse, ""), play.collapse in ("now", "at settlement")
            clears = "✓ Meets the target" if play.clears else ""
            if play.collapse != "now" and play.settled_load != play.load + play.surcharge:
                lines.append(f"Load {play.settled_load} after settlement's effects")
            if not play.clears:
                lines.append(f"{outlook.run.target - play.total:,} still to go")
            if play.runs_out:
                warning, fatal = f"{_LAST[play.runs_out]}, and the total falls short", True
        else:
            odds = outlook.gamble(cards, backs, way)
            score = (
                f"{odds.lowest:,} to {odds.highest:,}" if odds.highest > odds.lowest else f"{odds.lowest:,}"
            )
            lines = [
                f"Mean {round(odds.mean):,}",
                f"Load up to +{odds.load}",
                f"Surcharge up to +{odds.surcharge} projected",
            ]
            can_clear = outlook.run.total + odds.highest >= outlook.run.target
            clears = f"Meets the target: {game_parts.chance_text(odds.clears)}" if can_clear else ""
            dangers = []
            if odds.may_collapse:
                dangers.append(f"⚠ Collapse, now or projected: {game_parts.chance_text(odds.collapses)}")
            if odds.may_run_out:
                dangers.append(f"{_LAST[odds.may_run_out]}, and the total may fall short")
            warning = ". ".join(dangers)
            fatal = bool(warning)
        button = self.desk.view["may_play"] and self.desk.button(
            f"Assign {way.title()}",
            ["assign", way, *words],
            tone="danger" if fatal else "primary",
            confirm=f"{warning}." if fatal else "",
        )
        return game_parts.way_tile(
            way,
            score,
            [h.span[line] for line in lines],
            clears and h.b(".clears")[clears],
            warning and h.b(".warning", role="alert")[warning],
            button,
        )

    def _tools(self, outlook: Outlook, picked: Sequence[int]) -> h.Node:
        cards, backs = self._split(outlook, picked)
        memory = current().memory
        other = "rank" if memory.get("silvereye:sort") == "suit" else "suit"
        odds = partial(self._show_odds, outlook, cards, len(backs))
        discard = ["discard", *map(str, cards), *backs]
        warning = game_parts.loss_warning(outlook.losses(discard, len(backs)) if outlook.run.discards else {})
        return parts.row(
            self.desk.view["may_play"]
            and self.desk.button("Discard", discard, tone="danger" if warning else "plain", confirm=warning),
            controls.button("Discard odds", odds if picked else None, hint="If these cards were replaced"),
            controls.button(
                "Best plays", partial(self._show_plays, outlook) if outlook.run.face_up else None
            ),
            controls.button(
                "Best discards", partial(self._show_discards, outlook) if outlook.run.discards else None
            ),
            controls.button(
                f"Sort by {other}", partial(memory.update, {"silvereye:sort": other}), tone="quiet"
            ),
            self.desk.seat == GM
            and outlook.face_down > 0
            and controls.button("Peek", self._peek, pressed=self._peeking, hint="Only on this screen"),
        )

    def _peek(self) -> None:
        self._peeking = not self._peeking

    def _show_odds(self, outlook: Outlook, cards: Sequence[Card], backs: int) -> None:
        body = [
            h.p[
                "Replacing ",
                game_parts.chips(outlook.tables, cards),
                f" {backs} face down" if backs else None,
            ],
            game_parts.draw_odds(outlook.tables, outlook.discard_odds(cards, backs)),
            parts.muted(
                f"From the {len(outlook.unseen)} unseen cards, which include any that lie face down."
            ),
        ]
        controls.open_dialog("After this discard", lambda: body)

    def _select(self, outlook: Outlook, signature: str, cards: Sequence[Card], backs: int = 0) -> None:
        controls.close_dialog()
        if signature != self._signature():
            raise Refusal("The hand has changed since then.")
        left: list[Card | None] = list(outlook.run.face_up)
        for card in cards:
            left[left.index(card)] = None
        places = [place for place, card in enumerate(left) if card is None]
        self._remember("picked", [*places, *range(len(left), len(left) + backs)])

    def _show_discards(self, outlook: Outlook) -> None:
        from companion.games.silvereye.odds import discards

        tables, run, signature = outlook.tables, outlook.run, self._signature()
        ranked = discards.rank_discards(outlook)[:_DISCARDS_SHOWN]
        present = discards.best_score(tables, run, run.face_up)

        def tile(discard: discards.RankedDiscard) -> h.Node:
            select = partial(self._select, outlook, signature, discard.cards, discard.backs)
            return h.button(".sv-tile", controls.pressable(select))[
                h.b[f"Then about {discard.mean:,.0f}"],
                game_parts.chips(tables, discard.cards),
                discard.backs > 0 and h.small[f"{discard.backs} face down"],
                h.small[f"{tables.hands[discard.aim].name}: {percent(discard.chance)}"],
                discard.clears.wins > 0
                and h.small[f"Meets the target about {percent(discard.clears.rate, 0)} of the time"],
            ]

        def body() -> h.Node:
            return [
                h.p[f"Without a discard, the best play scores {present:,}."],
                h.div(".sv-play")[map(tile, ranked)],
                h.p(".muted")[
                    "Tap a discard to select it. Each shows the mean score of the best play after it, Upper "
                    f"or Lower, estimated from {discards.SAMPLES} draws, and the exact chance of the hand "
                    "that it aims at. ",
                    parts.house(),
                ],
            ]

        controls.open_dialog("Best discards", body)

    def _show_plays(self, outlook: Outlook) -> None:
        plays, signature = outlook.best_plays(), self._signature()

        def body() -> h.Node:
            rows = [
                h.div(".sv-play")[
                    h.h3[outlook.tables.hands[ways["upper"].scored.hand].name],
                    [
                        h.button(
                            ".sv-tile",
                            controls.pressable(partial(self._select, outlook, signature, play.scored.cards)),
                        )[
                            h.b[f"{game_parts.ARROWS[way]} {play.scored.score:,}"],
                            game_parts.chips(outlook.tables, play.scored.cards),
                            h.small[
                                f"Load +{play.scored.load}", " · meets the target" if play.clears else ""
                            ],
                            play.collapse and h.b(".warning")[_WARNINGS[play.collapse]],
                            play.runs_out and h.b(".warning")[f"{_LAST[play.runs_out]}: the run would end"],
                        ]
                        for way, play in ways.items()
                    ],
                ]
                for ways in plays
            ]
            return [h.p(".muted")["Among the face-up cards. Tap a play to select it. ", parts.house()], rows]

        controls.open_dialog("Best plays", body)

    def _dealing(self, outlook: Outlook) -> h.Node:
        view = self.desk.view
        if self.desk.seat != GM:
            return parts.notice("The GM is entering the cards drawn.")
        due, pile = view["to_deal"], parse_cards(view["pile"])
        drawn = [pile[place] for place in self._recall("drawn", len(pile))][: len(due)]

        def tap(card: Card) -> None:
            cards = game_parts.toggled(drawn, card, pile.count(card), len(due))
            self._remember("drawn", [pile.index(each) for each in cards])

        hidden = ", ".join(str(place) for place, down in enumerate(due, 1) if down)
        fresh = len(pile) == len(outlook.run.deck)
        return [
            parts.notice(
                [
                    fresh and h.b[shuffle_notice(outlook.run), " "],
                    f"Draw {len(due)} from the deck, and tap each card in the order drawn.",
                    hidden and f" Keep these face down: number {hidden}.",
                ]
            ),
            game_parts.picker(outlook.tables, outlook.run.deck, drawn, tap, pile),
            parts.row(
                self.desk.button(
                    f"Deal {len(drawn)} of {len(due)}",
                    ["deal", *map(str, drawn)],
                    tone="primary",
                    then=lambda _: self._remember("drawn", []),
                ),
                game_parts.chips(outlook.tables, drawn),
            ),
        ]
