"""Saying a stored step again when the people whom it names go by other names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

#: A command names a person early and in few places. Any further mention is part of a message.
_MOST_MENTIONS = 5
#: No command holds it, so it can stand between words.
_GAP = "\0"


class Renaming:
    """From the names that people had when a step was made to those that they have now."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._present = {old.casefold(): new for old, new in names.items() if old != new}
        # Every name is looked for, the longest first, so that “Ann” is not found in “Ann Lee”.
        known = sorted({*names, *names.values()}, key=len, reverse=True)
        spellings = (rf"[\s{_GAP}]+".join(map(re.escape, name.split())) for name in known)
        self._mention = re.compile(rf"(?<!\w)(?:{'|'.join(spellings)})(?!\w)", re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self._present)

    def _new_name(self, mention: re.Match[str]) -> str | None:
        return self._present.get(" ".join(mention[0].replace(_GAP, " ").casefold().split()))

    def text(self, text: str) -> str:
        """With the present names throughout."""
        return self._mention.sub(lambda mention: self._new_name(mention) or mention[0], text)

    def wordings(self, words: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """The command as it was, then with more and more of its mentions brought up to date.

        Only the rules know which words are names, and which are a tracker or a message that happens to
        hold one. So the caller tries each in turn. A name may be spread over several words.
        """
        line = _GAP.join(words)
        mentions = list(filter(self._new_name, self._mention.finditer(line)))[:_MOST_MENTIONS]
        for count in range(len(mentions) + 1):
            for chosen in combinations(mentions, count):
                text = line
                for mention in reversed(chosen):
                    text = f"{text[: mention.start()]}{self._new_name(mention)}{text[mention.end() :]}"
                yield tuple(text.split(_GAP))
