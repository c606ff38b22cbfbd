"""Holding on to a person while their name may change."""

import re
from collections.abc import Mapping

#: Each player's name, and the number that they keep through a rename.
People = Mapping[str, int]


def renames(then: People, now: People) -> dict[str, str]:
    """The present name of each person whose name has changed. It is empty for one who has left."""
    names = {person: name for name, person in now.items()}
    return {name: names.get(person, "") for name, person in then.items() if names.get(person) != name}


def nameless(text: str, people: People) -> str:
    """A key that says whom a text is about, and is the same after a rename."""
    return with_names(text, {name: f"#{person}" for name, person in people.items()})


def with_names(text: str, new: Mapping[str, str]) -> str:
    longest_first = sorted((name for name in new if name in text), key=len, reverse=True)
    if not longest_first:
        return text
    pattern = rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)"
    return re.sub(pattern, lambda found: new[found[0]] or found[0], text)
