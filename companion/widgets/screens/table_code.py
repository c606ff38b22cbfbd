"""The GM's side of the one code that seats the table."""

from collections.abc import Mapping
from functools import lru_cache, partial

import htpy as h
import segno

from companion.core.events import PUBLIC
from companion.saves import Session, lobby
from companion.saves.links import table_link
from companion.widgets.kit import controls, parts


@lru_cache(maxsize=64)
def qr_code(link: str) -> str:
    return str(segno.make(link, error="l").svg_data_uri(scale=4, border=3, light="#fff"))


def table_code_card(session: Session) -> h.Node:
    tokens = session.tokens()
    game = tokens[PUBLIC]
    if not (opened := lobby.of_game(game)):
        return parts.card(
            "One code for the table",
            parts.muted("Everyone scans the same code and picks their name. You let each phone in."),
            parts.row(
                controls.button("Show the table’s code", partial(lobby.open_code, game), tone="primary")
            ),
        )
    link, names = table_link(opened.code, session.path), {token: name for name, token in tokens.items()}
    waiting = [_knock(game, knock, names) for knock in opened.waiting if knock.token in names]
    code = parts.stack(
        h.img(".qr", src=qr_code(link), alt="QR code for the whole table"), h.code(".link")[link]
    )
    advice = "Each phone shows a word. Let it in when its player tells you the word that stands here."
    return parts.card(
        "One code for the table",
        parts.grid(
            code,
            h.div(".stack", aria_live="polite")[
                parts.muted(advice), waiting or parts.empty("No phone is waiting.")
            ],
        ),
        aside=[
            controls.copy("Copy link", link),
            controls.button("Close the code", partial(lobby.close_code, game)),
        ],
        mood="accent",
    )


def _knock(game: str, knock: lobby.Knock, names: Mapping[str, str]) -> h.Node:
    answer, who = partial(lobby.answer, game, knock.ticket), f"{names[knock.token]} with {knock.word}"
    return h.div(".save.well", data_key=knock.word)[
        h.span[h.b[names[knock.token]], " ", h.strong(".word")[knock.word]],
        parts.row(
            controls.button("Let in", partial(answer, admit=True), tone="primary", name=f"Let in {who}"),
            controls.button("Turn away", partial(answer, admit=False), name=f"Turn away {who}"),
        ),
    ]
