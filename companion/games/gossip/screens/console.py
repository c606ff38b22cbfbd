"""The GM's screen: run the round, edit the roster, and see who knows what."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import htpy as h

from companion.core.commands import Option
from companion.core.events import PUBLIC, Entry
from companion.core.words import counted
from companion.games.gossip.model.terms import ATTACKS, SEVERITIES
from companion.games.gossip.rules import bulletin
from companion.games.gossip.rules.planting import GUESS
from companion.games.gossip.screens import parts as game_parts
from companion.games.gossip.screens.ledger import ledger
from companion.games.gossip.screens.parts import Record
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.seat import forms
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

_TABS = {"round": "Round", "roster": "Roster", "ledger": "Who knows what", "post": "Bulletin"}
_TIERS: dict[str, parts.Mood] = {"minor": "accent", "moderate": "warn", "severe": "bad"}


class Console(SeatPanel):
    roll_by_roll = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._talk = game_parts.Backlog(desk, "talk", "gossip")
        #: The round of the bulletin on show, once the GM has picked one.
        self._posting: int | None = None

    def render(self) -> h.Node:
        self._options = {option.words: option for option in self.desk.options()}
        tab, bar = controls.tabs("gossip-tab", _TABS)
        draw = {"round": self._round, "roster": self._roster, "ledger": self._ledger, "post": self._post}
        return parts.stack(h.div(".gossip-tabs")[bar], self._reminders(), draw[tab]())

    def _reminders(self) -> h.Node:
        """Each player's oldest, which is the one that leaving the roster dismisses."""
        oldest = {each["player"]: each for each in reversed(self.desk.view["reminders"])}
        return [self._reminder(reminder) for reminder in oldest.values()]

    def _reminder(self, reminder: Record) -> h.Node:
        name = reminder["player"]
        held = self.desk.view["players"][name]["locations"]
        losable = {place: place for place, location in held.items() if not location["homeworld"]}

        def narrow(option: Option) -> Option:
            location = replace(option.fields[0], choices=losable, default=reminder["location"] or None)
            return replace(option, fields=(location, *option.fields[1:]))

        def opener(verb: str) -> h.Node:
            label = self._options[verb,].label
            show = controls.opener(f"{label}: {name}", self._form, self.desk.following(verb), narrow)
            return controls.button(label, show)

        question = f"Has {name} lost a location?"
        card = parts.card(
            question,
            h.p[reminder["text"]],
            parts.row(
                [opener("transfer"), opener("remove-location")] if losable else None,
                self.desk.button("Leave the roster as it is", ("dismiss", f"player={name}")),
            ),
            mood="warn",
        )
        return parts.cue(f"reminder:{name}", question, card)

    def _post(self) -> h.Node:
        view, entries = self.desk.view, self.desk.log(*bulletin.HEADINGS, "round", last=None, seat=PUBLIC)
        rounds = sorted({view["round"], *(entry.data["round"] for entry in entries)}, reverse=True)
        told = [entry.data["round"] for entry in entries if entry.kind == "rumour"]
        latest = told[-1] if told else view["round"]
        round = self._posting if self._posting is not None and self._posting in rounds else latest
        news = bulletin.sections(entries, round)
        picker = controls.select(
            "bulletin-round",
            "Round",
            [str(each) for each in rounds],
            str(round),
            on_change=lambda picked: setattr(self, "_posting", int(picked)),
        )
        return parts.card(
            bulletin.title(round),
            h.div(".fields")[picker],
            round == view["round"] and parts.notice("This round is not over, so more may follow."),
            parts.row(
                controls.copy("Copy as Markdown", bulletin.as_markdown(round, news)),
                controls.copy("Copy as BBCode", bulletin.as_bbcode(round, news)),
            ),
            [
                [h.h3[heading], h.ul(".gossip-bulletin")[[h.li[line] for line in lines]]]
                for heading, lines in news.items()
            ]
            or parts.empty(bulletin.QUIET),
            aside=parts.badge("Safe to post", "good"),
        )

    def _opener(self, label: str, title: str, *words: str, tone: controls.Tone = "plain") -> h.Node:
        """A button that opens the form of an option, if that option is on offer."""
        if words not in self._options:
            return None
        show = controls.opener(title, self._form, self.desk.following(*words))
        return controls.button(label, show, tone=tone, name=title if label != title else "")

    def _form(
        self, words: Callable[[], tuple[str, ...]], narrow: Callable[[Option], Option] = lambda option: option
    ) -> h.Node:
        # Looked up at each draw, or Save would write back values that have changed since the dialog opened.
        offered = next((option for option in self.desk.options() if option.words == words()), None)
        if offered is None:
            return parts.empty("The game has moved on, and this can no longer be done.")
        option = narrow(offered)

        def send(values: controls.Values) -> None:
            self.desk.do(option.fill(values), then=controls.close_when_saved)

        return controls.form(
            " ".join(option.words),
            option.help and parts.muted(option.help),
            h.div(".fields")[[forms.field_input(field) for field in option.fields]],
            parts.row(controls.submit(option.label, send), controls.button("Cancel", controls.close_dialog)),
        )

    def _round(self) -> h.Node:
        view = self.desk.view
        rumours = [option for option in self._options.values() if option.group == "Rumours"]
        planting = current().memory.get("gossip-trigger") == "plant"
        talk = self._talk.render(_gossip, "Nobody has said a word yet.")
        return [
            [self._proposal(proposal) for proposal in view["proposals"]],
            parts.card(
                "What has happened at court?",
                parts.muted("Report an event from your game. The dice decide how much of it gets out."),
                forms.option_picker(self.desk, "gossip-trigger", rumours, submit="Start the rumour"),
                planting and game_parts.models(self.desk.tables.wording),
            ),
            self._attacks(view["players"]),
            view["seized"]
            and parts.card("Seized locations", [self._lot(*lot) for lot in view["seized"].items()]),
            parts.card("The talk so far", talk, aside=h.small["Players see only the words."]),
        ]

    def _proposal(self, proposal: Record) -> h.Node:
        number = str(proposal["number"])
        guess = proposal["confirms_guess"]
        return parts.card(
            f"{proposal['player']} wants to plant a rumour",
            h.ul(".gossip-bulletin")[h.li[proposal["text" if guess else "would_publish"]]],
            guess and parts.notice(GUESS, "warn"),
            parts.row(
                not guess and self.desk.button("Publish", ("approve", number), tone="primary"),
                self._opener("Reword", "Reword the rumour", "approve", number),
                self.desk.button("Turn down", ("reject", number)),
            ),
            mood="warn",
        )

    def _attacks(self, players: Record) -> h.Node:
        view = self.desk.view
        left = [name for name, house in players.items() if not house["attacks_rolled"]]
        warning = f"Attacks are still to be rolled on {', '.join(left)}. Ending the round rolls them."
        held = (
            f"{counted(len(view['held_rumours']), 'rumour')} held back until everyone has been rolled for, "
            "or the round ends. Published in turn, rumours would hint at whose location they name."
        )
        earlier = [battle for battle in view["battles"] if battle["round"] != view["round"]]
        return parts.card(
            "NPC attacks",
            left and parts.muted("At the end of the round, roll for each player in turn or for all at once."),
            parts.row(
                left and self.desk.button("Resolve everyone", ("attacks",), tone="primary"),
                self.desk.button(
                    f"End round {view['round']}",
                    ("end-round",),
                    tone="plain" if left else "primary",
                    confirm=warning if left else "",
                ),
            ),
            view["held_rumours"] and parts.notice(held),
            h.div(".gossip-houses")[[self._house(house) for house in players.values()]],
            left and game_parts.house_note(view["house_values"]),
            earlier and parts.fold("Last round's battles", self._battles(earlier, named=True)),
            aside=parts.badge(
                f"{len(players) - len(left)} of {len(players)} rolled", "plain" if left else "good"
            ),
        )

    def _house(self, house: Record) -> h.Node:
        name, view = house["name"], self.desk.view
        body: h.Node
        if house["attacks_rolled"]:
            fought = [
                each for each in view["battles"] if (each["player"], each["round"]) == (name, view["round"])
            ]
            body = self._battles(fought) if fought else parts.muted("Left in peace this round.")
        else:
            roll = self.desk.button(f"Roll for {name}", ("attacks", name))
            body = [game_parts.count_bars(house["odds"]["attacks"]), game_parts.risks(house["odds"]), roll]
        count = len(house["locations"])
        summary = f"{counted(count, 'location')} · Diplomacy {house['diplomacy']} · DI {house['di']}"
        return h.div(".well.stack", data_key=name)[h.div[h.h3[name], h.small[summary]], body]

    def _battles(self, battles: Sequence[Record], named: bool = False) -> h.Node:
        def line(battle: Record) -> h.Node:
            what = f"{ATTACKS[battle['attack']].title()} on {battle['location']}"
            margin = f"{battle['score']} against {battle['defence']}, by {battle['attacker']}"
            return h.li[
                h.div[
                    h.b[f"{battle['player']}: {what}" if named else what],
                    h.p[h.small[margin, battle["losses"] and f". Lost {battle['losses']}"]],
                    parts.row(
                        parts.badge(battle["outcome"], game_parts.RESULT_MOODS[battle["result"]]),
                        [_tier(severity) for severity in battle["gossip"].values()],
                    ),
                ],
                self._opener(
                    "Enter losses", f"Enter losses: {what}", "losses", str(battle["number"]), tone="quiet"
                ),
            ]

        return h.ul(".gossip-holdings")[[line(battle) for battle in battles]]

    def _lot(self, name: str, lot: Record) -> h.Node:
        when = "up for auction now" if lot["open"] else f"goes to auction in round {lot['auction_round']}"
        return h.div(".gossip-lot")[
            h.p[h.b[name], f", held by {lot['seized_by']}, ", "is " if lot["open"] else "", f"{when}."],
            self._opener(
                "Enter the winning bid", f"Enter the winning bid for {name}", "auction", f"location={name}"
            ),
        ]

    def _roster(self) -> h.Node:
        verbs = ("add-player", "add-location", "transfer", "remove-location", "remove-player")
        labels = {verb: self._options[verb,].label for verb in verbs if (verb,) in self._options}
        return [
            parts.row([self._opener(label, label, verb) for verb, label in labels.items()]),
            parts.grid([self._estate(house) for house in self.desk.view["players"].values()], width=440),
            game_parts.defence_note(self.desk.view["house_values"]),
        ]

    def _estate(self, house: Record) -> h.Node:
        def legions(name: str, count: int, label: str, action: str) -> h.Node:
            post = partial(self.desk.do, ("edit-location", f"location={name}", f"legions={count}"))
            return controls.button(
                label, post if count >= 0 else None, name=f"{action} {name}", hint=f"{action} {name}"
            )

        name = house["name"]
        locations = [
            game_parts.holding(
                place,
                location,
                legions(place, location["legions"] - 1, "−", "Withdraw a legion from"),
                h.span(".gossip-legions")[
                    h.b[location["legions"]], h.small["legion" if location["legions"] == 1 else "legions"]
                ],
                legions(place, location["legions"] + 1, "+", "Post a legion on"),
                self._opener("Edit", f"Edit {place}", "edit-location", f"location={place}", tone="quiet"),
            )
            for place, location in house["locations"].items()
        ]
        homeless = not any(location["homeworld"] for location in house["locations"].values())
        return parts.card(
            name,
            game_parts.attributes(house),
            homeless
            and parts.notice("No location is marked as the homeworld, so no name is masked.", "warn"),
            h.ul(".gossip-holdings")[locations],
            aside=self._opener("Edit", f"Edit {name}", "edit-player", f"player={name}", tone="quiet"),
        )

    def _ledger(self) -> h.Node:
        tell = "Tell a player in private"
        return [parts.row(self._opener(tell, tell, "reveal")), ledger(self.desk.view["ledger"])]


def _tier(severity: str) -> h.Node:
    labels = {str(tier): label for tier, label in SEVERITIES.items()}
    return parts.badge(labels.get(severity, "Planted"), _TIERS.get(severity, "plain"))


def _gossip(entry: Entry) -> h.Node:
    said = entry.data["said"]
    return h.li[_tier(entry.data["severity"]), h.span[said and h.q[said], h.small[entry.data["about"]]]]
