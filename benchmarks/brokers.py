"""The forum reader must not stall on any paste within its size limit."""

import timeit

from companion.core.chance import SeededChance
from companion.core.errors import Refusal
from companion.games import brokers
from companion.games.brokers.forum.reader import MAX_PASTE
from companion.games.brokers.game import GAME, staged
from companion.games.brokers.rules.opening import standard_roster

TARGET = 30
ORDINARY = "Post by N1 » Monday\n[quote=B2]I trust nobody.[/quote]\nNor do I, least of all you.\n\n"
AWKWARD = {
    "one long word": "x",
    "empty lines": "\n",
    "carriage returns": "\r",
    "unclosed quotes": "[quote]",
    "unfinished tags": '[quote="',
    "unfinished formatting": '[b ""',
    "stray closing tags": "[/quote]\n",
    "near-headers": "by " * 60 + "\n",
    "empty lines between words": "\n" * 50 + "x",
    "unknown authors": "From: somebody else\n",
    "one long page": '<div class="post"><div class="postbody"><div class="content">Hm.</div></div></div>',
    "bare names": "N1\n",
    "endless slates": "Support Coup: " + "zz, " * 250 + "\n",
}


def main() -> None:
    tables = brokers.load_tables()
    view = GAME.view(tables, staged(tables, standard_roster(tables), SeededChance(0)).state, "public")

    def seconds(piece: str) -> float:
        def read() -> object:
            try:
                return brokers.read_post(piece * (MAX_PASTE // len(piece)), view)
            except Refusal as refusal:
                return refusal

        return min(timeit.repeat(read, number=1, repeat=3))

    usual = seconds(ORDINARY)
    print(f"An ordinary thread of {MAX_PASTE:,} characters takes {usual * 1000:.0f} ms.")
    for name, piece in AWKWARD.items():
        print(f"{name}: {seconds(piece) / usual:.1f} times that (target: at most {TARGET})", flush=True)


if __name__ == "__main__":
    main()
