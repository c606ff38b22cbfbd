"""Keeping users' text as text in the formats that we read and write."""

import html
import re
from collections.abc import Callable, Sequence
from functools import partial

#: Within a word `_` is no mark, nor is `&` outside an entity. Escaping those would break bare addresses.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^\s*[#+=-]")
_IN_ADDRESS = r"""[^\s\x00-\x1f\x7f<>|`\\()"]"""
#: Brackets that it does not open, and a stop at its end, belong to the sentence.
_ADDRESS = re.compile(
    rf"(\bhttps?://(?:{_IN_ADDRESS}|\({_IN_ADDRESS}*\))+(?<![.,;:!?*'’”»…\]]))", re.IGNORECASE
)
#: Discord rings every phone for these, even from within a word or an address.
_CALL_TO_ALL = re.compile(r"@(?=everyone|here)")
_MENTION = re.compile(rf"(?<![^\W_])@(?=\S)|{_CALL_TO_ALL.pattern}")
_LIST_NUMBER = re.compile(r"^(\s*\d+)([.)])(?=\s|$)")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
#: Where Excel splits on semicolons or tabs, it starts a cell there even inside our quotation marks.
_CELL_START = r"(?:^|(?<=[;\t\n\r]))"
_FORMULA = r"""(?=[\s"]*[=+@-])"""


def markdown(text: str) -> str:
    """Text for one line of a Markdown post, in which it is no markup and mentions nobody."""
    return markdown_in_note(_muted(text))


def markdown_in_note(text: str) -> str:
    """Text for one Markdown line or table cell, which reads back as it is."""
    escaped = _apart(" ".join(text.splitlines()), _escaped, lambda address: f"<{address}>")
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def _escaped(words: str) -> str:
    return _MARKDOWN.sub(lambda match: match[0][:-1] + "\\" + match[0][-1], words)


def _muted(text: str) -> str:
    """A player's “@everyone” must not ring every phone in the GM's name."""
    return _apart(text, partial(_MENTION.sub, "@\u200b"), partial(_CALL_TO_ALL.sub, "%40"))


def _apart(text: str, for_words: Callable[[str], str], for_address: Callable[[str], str]) -> str:
    """Treat web addresses in their own way, as whatever is put into one leads somewhere else."""
    pieces = enumerate(_ADDRESS.split(text))
    return "".join(for_address(piece) if index % 2 else for_words(piece) for index, piece in pieces)


def unescaped(text: str) -> str:
    """Only entities that end in a semicolon: `html.unescape` alone would read "Ann&notary" as markup."""
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)


def bbcode(text: str) -> str:
    """BBCode has no escape that every forum knows, but none reads a tag across a zero-width space."""
    return _apart(
        _muted(text), lambda words: words.replace("[", "[\u200b"), lambda address: address.replace("[", "%5B")
    )


def markdown_section(heading: str, lines: Sequence[str]) -> str:
    """A heading over a list. Either may be empty."""
    items = "\n".join(f"- {markdown(line)}" for line in lines)
    return "\n\n".join(filter(None, [heading and f"**{markdown(heading)}**", items]))


def bbcode_section(heading: str, lines: Sequence[str]) -> str:
    title = [f"[b]{bbcode(heading)}[/b]"] if heading else []
    items = ["[list]", *(f"[*]{bbcode(line)}" for line in lines), "[/list]"] if lines else []
    return "\n".join(title + items)


def spreadsheet(text: str) -> str:
    """Text for a CSV cell, marked with an apostrophe where a spreadsheet would run it as a formula."""
    return text if _NUMBER.fullmatch(text) else re.sub(rf"^(?=[\t\r])|{_CELL_START}{_FORMULA}", "'", text)


def from_spreadsheet(text: str) -> str:
    """A cell without the apostrophes that `spreadsheet`, or a careful user, put in it."""
    return re.sub(rf"{_CELL_START}'{_FORMULA}", "", text) if "'" in text else text
