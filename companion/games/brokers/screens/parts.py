"""What the console and the board both draw. Everything here is made from a view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h

from companion.core.game import View
from companion.core.words import counted
from companion.games.brokers.model.tables import VERDICTS
from companion.widgets.kit import parts

Known = Mapping[str, Any]
_EMBLEMS = {
    "noble": "M3 18 2 7l6 5 4-8 4 8 6-5-1 11zM3 20h18v2H3z",
    "broker": "M1 12q11-15 22 0-11 15-22 0zm11-4a4 4 0 110 8 4 4 0 010-8zm0 2a2 2 0 100 4 2 2 0 000-4z",
    "official": "M12 2l10 5v2H2V7zM4 11h3v7H4zm6.5 0h3v7h-3zM17 11h3v7h-3zM2 20h20v2H2z",
    "castle": "M3 22V4h4v3h3V4h4v3h3V4h4v18h-6v-5a3 3 0 00-6 0v5z",
    "capital": "M2 22V11h4V8l2-3 2 3V6l2-5 2 5v2l2-3 2 3v3h4v11h-8v-4a2 2 0 00-4 0v4z",
}


def emblem(kind: str, label: str = "") -> h.Renderable:
    meaning = {"role": "img", "aria-label": label} if label else {"aria-hidden": "true"}
    return h.svg(f".pb-emblem.pb-{kind}", meaning, viewBox="0 0 24 24")[
        h.path(d=_EMBLEMS[kind], fill_rule="evenodd")
    ]


def place_text(place: str) -> str:
    return "The capital" if place == "capital" else f"{place}’s castle"


def side(player: Known) -> h.Node:
    return parts.badge(player["alignment"], "bad" if player["alignment"] == "scum" else "good")


def _marks(view: View, name: str, player: Known) -> list[h.Node]:
    """Badges for whatever this view knows of a player."""
    whole, arrested = "location" in player, player.get("arrested_followers")
    followers = player.get("followers", 0)
    marks: list[tuple[object, str, parts.Mood]] = [
        (player.get("alignment") == "scum", "scum", "bad"),
        (player["removed"], "left the game", "plain"),
        (player.get("hostage"), "hostage", "warn"),
        (player.get("arrested"), "under arrest", "warn"),
        (player.get("guard"), "guard", "plain"),
        (followers, counted(followers, "follower"), "plain"),
        (not whole and player["seen_with_second"], "with a second", "plain"),
        (arrested, f"{arrested} arrested", "warn"),
        (player["office"] and player["role"] != "official", "holds office", "accent"),
        (player["alive"] and not player["office"] and player["role"] == "official", "deposed", "plain"),
        (player["liege" if whole else "pledged_to"], f"sworn to {player['pledged_to']}", "accent"),
        (view["distractor"] == name and player["alive"] and not view["winner"], "may distract", "accent"),
    ]
    return [parts.badge(label, mood) for shown, label, mood in marks if shown]


def people(view: View, names: Sequence[str]) -> h.Renderable:
    if not names:
        return parts.muted("Nobody")
    return h.ul(".pb-people")[
        [
            h.li[
                emblem(view["players"][name]["role"], view["players"][name]["title"]),
                h.span[h.b[name], " ", h.span(".pb-marks")[_marks(view, name, view["players"][name])]],
            ]
            for name in names
        ]
    ]


def _armies(view: View, place: str) -> h.Node:
    def army(name: str, known: Known) -> h.Node:
        state = "broken" if known["broken"] else "prepared" if known["prepared"] else "resting"
        return parts.badge(f"{name}’s army, {state}", "warn" if known["prepared"] else "plain")

    here = [army(name, known) for name, known in view["armies"].items() if known["place"] == place]
    return h.div(".pb-marks")[here] if here else None


def _place(view: View, place: str, inside: h.Node) -> h.Renderable:
    holder = view["castles"].get(place, {"holder": place})["holder"]
    status = "closed" if holder is None else f"held by {holder}" if holder != place else ""
    kind = "capital" if place == "capital" else "castle"
    return h.div(class_=["pb-place", f"pb-at-{kind}", {"pb-closed": holder is None}])[
        h.h3[emblem(kind), h.span[place_text(place), " ", status and parts.badge(status, "warn")]],
        inside,
        _armies(view, place),
    ]


def realm(view: View) -> h.Node:
    """The map. A view that does not know where everyone is shows the roll call instead."""
    players = view["players"]
    living = [name for name in players if players[name]["alive"]]
    dead = [name for name in players if name not in living]
    if all("location" in player for player in players.values()):
        places = [
            _place(view, place, people(view, [name for name in living if players[name]["location"] == place]))
            for place in ("capital", *view["castles"])
        ]
        away = []
    else:
        seen = [name for name in living if players[name]["seen_in_capital"]]
        away = [name for name in living if name not in seen]
        places = [_place(view, "capital", [h.small["As the week began"], people(view, seen)])]
        places += [_place(view, castle, None) for castle in view["castles"]]
    titles = {player["role"]: player["title"] for player in players.values()}
    return [
        places[0],
        h.div(".pb-map")[places[1:]],
        away and [h.h3["Whereabouts unknown"], people(view, away)],
        dead and [h.h3["The dead"], people(view, dead)],
        h.p(".pb-legend")[[h.span[emblem(role), title] for role, title in titles.items()]],
    ]


def tallies(view: View) -> h.Node:
    """The public count of votes and of support for a coup."""
    if view["winner"]:
        return None
    votes = [
        [name, str(count), ", ".join(voter for voter, named in view["votes"].items() if named == name)]
        for name, count in Counter(view["votes"].values()).most_common()
    ]
    slates = [[leader, ", ".join(slate)] for leader, slate in view["slates"].items()]
    return [
        view["voting"]
        and parts.card(
            "The vote",
            parts.table(["Player", "Votes", "From"], votes) if votes else parts.empty("Nobody has voted."),
            aside=parts.badge(f"{view['majority']} to eliminate"),
        ),
        slates and parts.card("Support for a coup", parts.table(["Army leader", "New court"], slates)),
    ]


def ending(view: View) -> h.Node:
    if not view["winner"]:
        return None
    sides = {
        side: [name for name, player in view["players"].items() if player["alignment"] == side]
        for side in ("scum", "town")
    }
    return parts.card(
        f"The game is over. {VERDICTS[view['winner']]}.",
        [h.p[h.b[f"{side.title()}: "], ", ".join(names)] for side, names in sides.items()],
        mood="accent",
    )
