"""Making a move by taps: what can be tapped on the table, and what the foot of the screen asks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import htpy as h

from companion.core.words import spoken
from companion.rules.cards import Card
from companion.rules.steps import DONE, Stage, Tap
from companion.widgets.kit import controls, faces, parts
from companion.widgets.screens.onefile.pieces import SEATS, Pieces, Place, Spot, Target, is_hand
from companion.widgets.screens.onefile.spots import spots_of
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.forms import option_form, option_picker

MOST_BUTTONS = 60
#: While other moves are open too, one with more buttons than this waits behind its name.
_MOST_BESIDE_OTHERS = 12
#: More cards than this are offered at the foot without their text, or they would hide the table.
_MOST_FACES = 4
_MOST_FORMS = 2
#: The first names a move. Where a tap could begin several, it names them all, with commas between.
Taps = Sequence[str]


class Chooser:
    """For one frame. `stages` says where some taps lead, and `go` takes the taps that a press has come to."""

    def __init__(
        self,
        desk: Desk,
        mover: str,
        places: Mapping[Place, Any],
        taps: Taps,
        stages: Callable[[Taps], Sequence[Stage]],
        go: Callable[[Taps], object],
    ) -> None:
        self._desk, self._mover, self._stages_after, self._go = desk, mover, stages, go
        self._seat = seat = desk.players.index(mover) if mover in desk.players else None
        self._spots = partial(spots_of, places=places, seat=seat)
        self._is_undecided = bool(taps) and "," in taps[0]
        self.stages = self._undecided(taps) if self._is_undecided else stages(taps)
        if taps and not self.stages:  # An undo or an edit has closed the way.
            taps, self.stages, self._is_undecided = [], stages([]), False
        self._taps = list(taps)
        self.targets = self._earlier_targets() | ({} if self._is_undecided else self._open_targets())

    def _undecided(self, taps: Taps) -> list[Stage]:
        return [stage for name in taps[0].split(",") for stage in self._stages_after([name, *taps[1:]])]

    def _so_far(self, stage: Stage) -> list[str]:
        return [stage.name, *self._taps[1:]]

    def _press(self, taps: Taps, name: str, **more: Any) -> dict[str, Any]:
        return controls.pressable(partial(self._go, taps), **more) | {"aria-label": name}

    def _earlier_targets(self) -> dict[Spot, Target]:
        """What has been tapped stays marked. Another tap takes it back, and one beside it takes its place."""
        targets = {}
        for at in range(1, len(self._taps)):
            before = [self._taps[0].split(",")[0], *self._taps[1:at]]
            for stage in self._stages_after(before):
                for tap, spot in self._spots(stage).items():
                    if tap.key == self._taps[at]:
                        press = self._press(before if at > 1 else [], f"Take back {tap.label}", repeat=True)
                        targets[spot] = Target(
                            press, "picked", self._taps[at - len(stage.picked) : at + 1].count(tap.key)
                        )
                    elif stage.wanted is None and not self._is_undecided and self._is_harmless(before, tap):
                        targets[spot] = Target(self._press([*before, tap.key], _name(stage, tap)), "other")
        return targets

    def _is_harmless(self, before: Taps, tap: Tap) -> bool:
        """A card that is not marked as open must not make a whole move when it is touched."""
        is_card = isinstance(tap.value, Card)
        return is_card and not any(stage.words for stage in self._stages_after([*before, tap.key]))

    def _open_targets(self) -> dict[Spot, Target]:
        wanting: dict[Spot, list[tuple[Stage, Tap]]] = {}
        for stage in self.stages:
            for tap, spot in self._spots(stage).items():
                wanting.setdefault(spot, []).append((stage, tap))
        return {spot: self._target(uses) for spot, uses in wanting.items()}

    def _target(self, uses: Sequence[tuple[Stage, Tap]]) -> Target:
        stage, tap = uses[0]
        if uses[1:]:
            return Target(self._press([",".join(each.name for each, _ in uses), tap.key], tap.label), "open")
        taps, picked = self._so_far(stage), stage.picked.count(tap)
        if tap in stage.taps:
            press = self._press([*taps, tap.key], _name(stage, tap), repeat=stage.wanted is not None)
        else:
            rest = [each.key for each in stage.picked if each != tap]
            taps = [*taps[: len(taps) - len(stage.picked)], *rest]
            press = self._press(taps if taps[1:] else [], f"Take back {tap.label}", repeat=True)
        if stage.wanted is not None:
            press["aria-pressed"] = str(bool(picked)).lower()
        return Target(press, "picked" if picked else "open", picked)

    @property
    def has_forms(self) -> bool:
        return any(stage.forms for stage in self.stages)

    def needs_room(self, pieces: Pieces) -> bool:
        """Whether a move that has been begun now asks for a card from elsewhere than the hand."""
        wants_card = any(pieces.is_card(tap.value) for stage in self.stages for tap in stage.taps)
        owners = {place[1] for stage in self.stages for place, _ in self._spots(stage).values()}
        return bool(self._taps) and wants_card and self._seat not in owners

    def _in_sight(self, stage: Stage, pieces: Pieces) -> dict[Tap, Spot]:
        """A file may draw a table of its own, so what has not been drawn becomes a button."""
        return {tap: spot for tap, spot in self._spots(stage).items() if spot in pieces.drawn}

    def back(self) -> h.Node:
        if not self._taps:
            return None
        earlier = self._taps[:-1] if self._taps[2:] else []
        return h.span(data_back=True)[controls.button("‹ Back", partial(self._go, earlier), repeat=True)]

    def render(self, pieces: Pieces) -> h.Node:
        """After the table and the hand have been drawn."""
        whole = [stage for stage in self.stages if self._is_one_button(stage, pieces)]
        stepped = [stage for stage in self.stages if stage not in whole]
        return h.div(".moves", data_key=f"moves:{self._mover}")[
            h.div(".asks")[
                [self._asking(stage, pieces) for stage in stepped if stage.taps or stage.picked],
                [h.small[h.b[stage.label], f": {stage.reason}"] for stage in stepped if stage.reason],
            ],
            parts.row(map(self._button, whole)) if whole else None,
            self._forms(stepped),
        ]

    def _is_one_button(self, stage: Stage, pieces: Pieces) -> bool:
        if stage.words or self._is_undecided:
            return True
        is_large = len(stage.taps) > _MOST_BESIDE_OTHERS or any(
            pieces.is_card(tap.value) for tap in stage.taps
        )
        has_rivals = sum(not each.reason for each in self.stages) > 1
        return is_large and has_rivals and not self._in_sight(stage, pieces)

    def _button(self, stage: Stage) -> h.Node:
        label = _so_far(stage) + ("" if stage.words else "…")
        mark = stage.rule.secret and h.small["(secret)"]
        go = partial(self._go, self._so_far(stage))
        return controls.button([label, mark], go, tone="primary", hint=stage.help, name=label)

    def _asking(self, stage: Stage, pieces: Pieces) -> h.Node:
        spots = self._in_sight(stage, pieces)
        loose = [tap for tap in dict.fromkeys([*stage.picked, *stage.taps]) if tap not in spots]
        loose.sort(key=lambda tap: (tap.key == DONE, stage.wanted is not None and tap.key))
        whose = "your" if self._desk.looking_as == self._mover else f"{self._mover}’s"
        shows_help = len(self.stages) == 1 and not stage.chosen
        heading = h.span(".ask")[
            h.b[_so_far(stage)],
            _question(stage, spots, self._seat, whose),
            shows_help and stage.help and h.small[stage.help],
        ]
        if len(loose) > MOST_BUTTONS and stage.wanted is None:
            return [heading, self._menu(stage, loose)]
        are_cards = any(pieces.is_card(tap.value) for tap in loose)
        options = [self._option(stage, tap, pieces) for tap in loose]
        return (
            [heading, h.div(".faces.brief" if len(loose) > _MOST_FACES else ".faces")[options]]
            if are_cards
            else parts.row(heading, options)
        )

    def _option(self, stage: Stage, tap: Tap, pieces: Pieces) -> h.Node:
        target = self._target([(stage, tap)])
        count = target.picked > 0 and h.span(".copies")[f"✓ {target.picked}"]
        if pieces.is_card(tap.value):
            return faces.face(pieces.cards[tap.value], count, classes=[target.state], press=target.attributes)
        if tap.key == DONE:
            return controls.button("Done", partial(self._go, [*self._so_far(stage), DONE]), tone="primary")
        tone = "primary" if stage.wanted is None else "plain"
        mark = stage.rule.secret and h.small["(secret)"]
        return h.button(f".button.{tone}", dict(target.attributes))[
            tap.label, target.picked > 1 and f" ×{target.picked}", mark
        ]

    def _menu(self, stage: Stage, taps: Sequence[Tap]) -> h.Node:
        def send(values: controls.Values) -> None:
            self._go([*self._so_far(stage), str(values.get("choice"))])

        menu = controls.select("choice", spoken(stage.parameter), {tap.key: tap.label for tap in taps})
        return controls.form(
            f"move:{self._mover}:{_so_far(stage)}", menu, parts.row(controls.submit(stage.label, send))
        )

    def _forms(self, stages: Sequence[Stage]) -> h.Node:
        own = [form for stage in stages if stage.rule.is_gms for form in stage.forms]
        players = [form for stage in stages if not stage.rule.is_gms for form in stage.forms]
        drawn: list[h.Node] = [option_form(self._desk, form) for form in own]
        if len(players) > _MOST_FORMS:
            return [
                option_picker(self._desk, f"move:{self._mover}", players, seat=self._mover, submit="Confirm"),
                drawn,
            ]
        return [[option_form(self._desk, form, seat=self._mover) for form in players], drawn]


def _so_far(stage: Stage) -> str:
    return f"{stage.label} {', '.join(stage.chosen)}".strip()


def _name(stage: Stage, tap: Tap) -> str:
    return f"{stage.label} {', '.join([*stage.chosen, tap.label])}"


def _question(stage: Stage, spots: Mapping[Tap, Spot], seat: int | None, whose: str) -> str:
    """What is to be chosen, and where to tap it."""
    what, places = spoken(stage.parameter).lower(), {place for place, _ in spots.values()}
    where = ""
    if len(places) == 1 and SEATS not in places:
        ((field, owner),) = places
        name = "hand" if is_hand(field) else spoken(field).lower()
        within = "in" if all(isinstance(tap.value, str) for tap in spots) or is_hand(field) else "on"
        where = (
            f" {within} the {name}" if owner is None else f" {within} {whose} {name}" if owner == seat else ""
        )
    if (wanted := stage.wanted) is not None:
        count = f"{wanted[0]} to {wanted[-1]}" if wanted[1:] else wanted[0]
        return f": tap {count}{where}" + ", then Done" * bool(stage.picked)
    if places == {SEATS}:
        return ": tap a player" + ("" if what == "player" else f" as the {what}")
    if spots:
        return f": tap {'an' if what[:1] in 'aeio' else 'a'} {what}{where}"
    return f": {what}?" if len(stage.rule.parameters) > 1 else ""
