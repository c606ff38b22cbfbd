"""The luck of a run, in a form that any release can print: `python released_runs.py SAVE`."""

import json
import sys

from companion.saves import Session


def luck_of(session):
    """Discard, clear and shop through every round that is left, noting all that chance decides."""
    seen = []

    def do(*words):
        session.do(words)
        view = session.view()
        coming = [item["name"] for item in view["next_constraints"]]
        seen.append(" ".join([*view["hand"], *view["offers"]]) + " | " + ", ".join(coming))
        return view

    view = session.view()
    while not view["ending"]:
        if view["phase"] == "play":
            if view["discards"]:
                view = do("discard", *view["face_up"][-3:])
            view = do("set", "total", str(view["target"]))
        elif view["phase"] == "mastery":
            view = do("master", view["offers"][0])
        elif view["phase"] == "ordinance":
            view = do("choose", "1")
        elif view["phase"] == "event":
            view = do("pass")
        else:
            if "LP13" in view["offers"]:
                do("buy", "LP13")
            view = do("next-round")
    return seen


if __name__ == "__main__":
    with Session(sys.argv[1]) as session:
        print(json.dumps(luck_of(session), indent=1))
