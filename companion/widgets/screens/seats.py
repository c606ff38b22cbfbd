"""Each seat's link and QR code."""

from functools import partial

import htpy as h

from companion.core.events import PUBLIC
from companion.saves import Session, lobby, networks
from companion.saves.links import is_listed, is_on_every_network, is_served, reaches_phones, seat_link
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, current, notify
from companion.widgets.screens.table_code import qr_code, table_code_card


def _title(seat: str) -> str:
    return "Everyone, or a shared TV" if seat == PUBLIC else seat


class SeatsPanel(Panel):
    """A code is a key to its seat, and the screen may face the table. So one is shown at a time, if asked."""

    def __init__(self, session: Session) -> None:
        self._session = session
        #: The token whose code is shown. Unlike a name, it stays with its person.
        self._shown: str | None = None
        #: The token that is about to be replaced. This panel may be in a dialog, so it opens none.
        self._doomed: str | None = None
        self._drawn = 0
        #: Who was waiting, who was in and which networks there were, when last looked.
        self._comings: object = None

    def tick(self) -> bool:
        tokens = self._session.tokens()
        before = self._comings
        present = list(map(lobby.is_present, tokens.values()))
        self._comings = lobby.of_game(tokens[PUBLIC]), present, self._networks()
        return self._comings != before

    def _show(self, token: str | None) -> None:
        self._shown, self._doomed = token, None

    def _ask(self, token: str | None) -> None:
        self._doomed = token

    def render(self) -> h.Node:
        if current().draws > self._drawn + 1:  # The GM has been elsewhere.
            self._show(None)
        self._drawn = current().draws
        seats = {token: seat for seat, token in self._session.tokens().items()}
        if self._shown is None or self._shown not in seats:
            each = parts.grid([self._seat(*pair) for pair in seats.items()], width=340)
            return [self._advice(), self._address(), table_code_card(self._session), each]
        tokens, link = list(seats), seat_link(self._shown, self._session.path)
        following = tokens[(tokens.index(self._shown) + 1) % len(tokens)]
        return parts.card(
            _title(seats[self._shown]),
            h.img(".qr", src=qr_code(link), alt=f"QR code of the link for {seats[self._shown]}"),
            h.code(".link")[link],
            self._address(),
            parts.row(
                controls.button(
                    f"Next: {_title(seats[following])}", partial(self._show, following), tone="primary"
                ),
                controls.copy("Copy link", link),
                controls.button("All seats", partial(self._show, None)),
            ),
        )

    def _networks(self) -> list[networks.Network]:
        return networks.networks() if is_on_every_network(self._session.path) else []

    def _address(self) -> h.Node:
        found, warning = self._networks(), None
        if found and found[0].is_virtual:
            text = f"The links name {found[0]}, which is no Wi-Fi. Only phones on that network can open them."
            warning = parts.notice(text, "warn")
        return [warning, self._chooser(found) if len(found) > 1 else None]

    def _chooser(self, found: list[networks.Network]) -> h.Node:
        return controls.select(
            "network",
            "Address in the codes and links",
            {network.address: str(network) for network in found},
            found[0].address,
            on_change=networks.choose,
            help="This computer is on several networks. If phones cannot open a code, choose another.",
        )

    def _advice(self) -> h.Node:
        if not is_served(path := self._session.path):
            command = "companion serve" if is_listed(path) else f'companion serve "{path.resolve()}"'
            text = "No server is running for this game, so these links do not work yet. In a terminal, run "
            phones = " Add --lan for phones on your Wi-Fi."
            return parts.notice([text, h.code(".link")[command], phones], "warn")
        if not reaches_phones(path):
            text = (
                "These links work on this computer only. Start Companion with --lan for phones on your "
                "Wi-Fi, or with --public-url for players elsewhere."
            )
            if is_on_every_network(path):
                text = "This computer has lost its network. Phones can join once it is back on the Wi-Fi."
            return parts.notice(text, "warn")
        return parts.notice("A seat’s own link is a key: whoever has it is that player.")

    def _seat(self, token: str, seat: str) -> h.Node:
        link = seat_link(token, self._session.path)
        if token == self._doomed:
            return parts.card(
                _title(seat),
                parts.notice("The present link stops working at once, also on pages that are open.", "warn"),
                parts.row(
                    controls.button("Issue it", partial(self._reissue, token), tone="primary"),
                    controls.button("Keep the old link", partial(self._ask, None)),
                ),
            )
        return parts.card(
            _title(seat),
            parts.row(
                controls.button("Show code", partial(self._show, token), tone="primary"),
                h.a(".button.plain", href=link, target="_blank", rel="noreferrer")["Open"],
                controls.copy("Copy", link),
            ),
            aside=[
                parts.badge("In", "good") if lobby.is_present(token) else parts.badge("Not in"),
                controls.button("New link", partial(self._ask, token), tone="quiet"),
            ],
        )

    def _reissue(self, token: str) -> None:
        if seat := self._session.seat_of(token):  # After a double click, nobody has it.
            self._show(self._session.reissue(seat))
            notify(f"{seat} has a new link.")
