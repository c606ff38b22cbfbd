"""Finding what looks like an order in one line, and how far it can be trusted."""

import difflib
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from companion.games.brokers.forum.names import Name, Roster
from companion.games.brokers.rules.book import RULES
from companion.games.brokers.rules.grammar import JOINTS, WORDINGS

Kind = Literal["player", "place", "castle", "manner"]
MAX_ARGUMENT = 600
MANNERS = {"hidden": "In secret", "escorted": "Under escort"}
OPERATIVE = re.compile(r"\boperatives?\b")
#: How the names are written that stand for an order's own author.
OWN_NAMES = ("my castle", "me", "myself", "self")
_FATES = ("lynch", "eliminate", "execute", "kill", "hang")
_VERBS = (
    {action.replace("-", " "): action for action in RULES if not action.startswith("travel")}
    | {wording.replace("-", " "): action for action, wordings in WORDINGS.items() for wording in wordings}
    | {"travel": "travel", "unvote": "unvote", "un vote": "unvote", "pass": "pass"}
    | dict.fromkeys(["lynch", "eliminate", "voting", "vote out", "voting out"], "vote")
    | {f"{verb} to {fate}": "vote" for verb in ("vote", "voting") for fate in _FATES}
)
_PHRASES = "|".join(phrase.replace(" ", "[ -]") for phrase in sorted(_VERBS, key=len, reverse=True))
#: “No lynch” is something to vote for, and no second order.
_MARK = re.compile(rf"(?<![\w-])(?!(?<=\bno )lynch)(## ?|[/!])?({_PHRASES})(?![\w'])( ?:)?")
_CLAUSE_END = re.compile(r"^.*(?:[.!?:;]|\s[—–-]\s)")
#: Words that may stand before an order and change nothing, in its own line or in the one above.
IDLE_WORDS = "so|ok|okay|fine|now|and|then|also|well|anyway|right|i|we|will|i'll|action|my|the|our"
_FILLER = re.compile(
    rf"[\W\d]*(?:(?:{IDLE_WORDS}|hereby|i'm|am|shall|have|second|third|2nd|3rd|operative)\b\W*)*"
)
_DENIAL = re.compile(r"(?:\b(?:not|never|cannot|dont|wont)|n't)(?: (?:going|to|be|ever|yet|want|even))*$")
_EXAMPLE = re.compile(r"\b(?:if|unless|example|e\.g|syntax|format|type|typing|reminder)\b")
_NOBODY = re.compile(r"(?:for )?(?:no[ -]?(?:elim\w*|lynch|one|body|vote|kill)|none|abstain|skip|sleep)\b")
_NO_LYNCH = re.compile(r"\W*no[ -]?(?:elim\w*|lynch)\W*")
_FOR_NOBODY = "there is no vote for nobody; sending this withdraws their vote"
_FOLLOWER = re.compile(r"'s? (?:2nd|second|3rd|third)(?!\w)")
_JOINT = re.compile(rf"[ ,:=–—-]*(?:(?:{'|'.join(JOINTS)}|take them|and take (?:him|her|them)) )*")
_CAPITAL = re.compile(r"(?:the )?capit[ao]l(?: city)?(?!\w)")
_OWNED = re.compile(r"(?:'s?)?(?: (?:household guard|guards?|2nd|second|follower|castle|escape routes?)\b)?")
_OWN_CASTLE = re.compile(r"(?:my (?:own )?castle|home)\b")
_ONESELF = re.compile(r"(?:me|myself|self)(?=$|[.!,;])")
_MANNER = re.compile(
    r"\b(?:(hidden|in secret|secretly|unescorted|without (?:\w+ ){0,3}?(?:guard|escort)(?: escort)?)"
    r"|escorted|(?:with|under) (?:\w+ ){0,3}?(?:guard|escort)(?: escort)?)\b"
)
_AFTERTHOUGHT = re.compile(
    r"\W*(?:(?:by |with |using )?(?:the |my |our )?(?:operative|second|third|2nd|3rd)\W*)?"
)
_DECLARING = re.compile(r"(?:i|i'm|i'll|let's|\w+ing my)\b(?!.*\b(?:[cw]ould|might|may|if|think|you|why)\b)")
_BECAUSE = r"\b(?:because|'?cause|for|since|as)\b"
#: What may follow an order's names and leave it as it is.
_REASON = re.compile(rf" ?(?:[,;:(&—–-]|{_BECAUSE}|(?:and|or|then|again|now|please)\b)")
_LABEL = re.compile(r"(?:##([a-z][\w-]{2,20}):?|([a-z][a-z -]{2,24}?) ?:) ?(.*)")


class Reading(NamedTuple):
    words: tuple[str, ...]
    names: tuple[Name, ...] = ()
    kinds: tuple[Kind, ...] = ()
    #: Why it is not simply proposed, and whether that calls for the moderator's decision.
    why: str = ""
    ask: bool = False
    performer_sure: bool = True

    @property
    def performer(self) -> tuple[str, ...]:
        """The leading words that give it to the operative or to a sworn player."""
        return self.words[: {"operative": 1, "order": 2}.get("".join(self.words[:1]), 0)]

    @property
    def is_action(self) -> bool:
        """A vote or a pass is only speech, which nobody else can perform."""
        return bool(self.words) and self.words[-1] not in ("vote", "unvote", "pass")

    def by(self, performer: tuple[str, ...]) -> "Reading":
        words = self.words and (*performer, *self.words[len(self.performer) :])
        return self._replace(words=words, performer_sure=True)

    @property
    def key(self) -> str:
        """The same for the same order, however it is dressed and whoever has been replaced since."""
        return " ".join([*self.words, *(name.written for name in self.names)])


def count_marks(text: str) -> int:
    return len(_MARK.findall(text))


def awaits_names(line: str) -> Literal["", "one", "slate"]:
    """Whether a line ends in an order whose names are on the lines below."""
    marks = [mark for mark in _MARK.finditer(line) if mark[3]]
    action = _VERBS[marks[-1][2].replace("-", " ")] if marks else "unvote"
    if action == "support-coup":
        return "slate" if line.endswith((":", ",")) else ""
    return "one" if action != "unvote" and line.endswith(":") else ""


def _take(kind: Kind, text: str, roster: Roster, author: Name) -> tuple[Name, str]:
    if not roster.exact(text.partition(" ")[0]) and (joint := _JOINT.match(text)):
        text = text[joint.end() :]
    if kind != "player" and (capital := _CAPITAL.match(text)):
        return Name("capital", ("capital",), True), text[capital.end() :]
    if kind != "player" and (own := _OWN_CASTLE.match(text)):
        return author._replace(written="my castle"), text[own.end() :]
    if (oneself := _ONESELF.match(text)) and not roster.exact(oneself[0]):
        return author._replace(written=oneself[0]), text[oneself.end() :]
    return roster.take(text.removeprefix("the castle of "))


def _arguments(action: str, text: str, roster: Roster, author: Name) -> tuple[Reading, str]:
    """An order with its names, and the words left over."""
    kinds: list[Kind] = []
    if action == "unvote" and (taken := roster.take(text))[0].sure:
        return Reading((action,)), taken[1]
    if action == "support-coup":
        slate, rest = roster.take_all(text.removeprefix("of "))
        kinds = ["player" for _ in slate]
        return Reading((action,), slate, tuple(kinds)), rest
    if action == "travel":
        said = {"hidden" if each[1] else "escorted" for each in _MANNER.finditer(text)}
        place, text = _take("place", _MANNER.sub("", text).lstrip("() "), roster, author)
        manner = Name(" or ".join(sorted(said)), tuple(said or MANNERS), len(said) == 1)
        return Reading((action,), (place, manner), ("place", "manner")), _OWNED.sub("", text, 1)
    for known, rule in RULES.items():
        if known == action:
            kinds = ["player" if param.kind == "slate" else param.kind for param in rule.params]
    names = []
    for kind in kinds:
        name, text = _take(kind, text, roster, author)
        # Only players can be executed, and the writer may not have meant the leader.
        if action == "kill" and (follower := _FOLLOWER.match(text)):
            name = Name(name.written + follower[0], name.candidates)
        names.append(name)
        text = _OWNED.sub("", text, 1)
    return Reading((action,), tuple(names), tuple(kinds)), text


def _doubt(reading: Reading, before: str, rest: str, *, marked: bool, private: bool) -> tuple[str, bool]:
    lead = _CLAUSE_END.sub("", before, 1).strip()
    if _DENIAL.search(lead):
        return "it is said in the negative", False
    if not _FILLER.fullmatch(lead):
        is_declared = _DECLARING.match(lead) and not rest.partition(".")[0].strip(" !")
        return "it is in the middle of a sentence", marked or private or bool(is_declared)
    if (label := re.fullmatch(r"([\w'-]+) ?: ?", before)) and not _FILLER.fullmatch(label[1]):
        return f"“{label[1]}” may be who is speaking", True
    if re.fullmatch(r'(?:.* )?"', before):
        return "it stands in quotation marks", True
    sentence = re.split(r"[.!]", rest)[0]
    if re.match(r" ?(?:is|isn't|was|would|seems)\b", sentence):
        return "the sentence goes on, so it may be only talk", True
    if "?" in sentence or _EXAMPLE.search(f"{re.split(r'[.!?] ', before)[-1]} {sentence}"):
        return "it may be a question, a condition or an example", True
    if (
        not marked
        and (reading.words != ("unvote",) or re.search(r"\b(?:is|would|never)\b", sentence))
        and not _AFTERTHOUGHT.fullmatch(sentence.strip())
    ):
        return "other words follow it, so it may be only talk", True
    is_whole = _REASON.match(sentence) or OPERATIVE.search(sentence) or _AFTERTHOUGHT.fullmatch(sentence)
    if reading.names and reading.names[-1].sure and not is_whole:
        return "other words follow it, which may change it", True
    return "", False


def _unknown(line: str, roster: Roster, author: Name) -> Iterator[Reading]:
    """A line shaped like an order whose word is misspelt, or is none of this game's."""
    if not (label := _LABEL.fullmatch(line)) or roster.exact(word := label[1] or label[2]):
        return
    named = roster.take(label[3])[0].sure
    if named and (close := difflib.get_close_matches(word, _VERBS, n=1, cutoff=0.75)):
        reading, _ = _arguments(_VERBS[close[0]], label[3], roster, author)
        yield reading._replace(why=f"“{word}” may be a misspelling of “{close[0]}”", ask=True)
    elif label[1] or (roster.exact(label[3].rstrip(".!")) and word != "reactions"):
        yield Reading((), why=f"“{word}” is not an order in this game")


def readings(line: str, roster: Roster, author: Name, *, private: bool = False) -> Iterator[Reading]:
    """Whatever looks like an order in a line of plain text. In a private message, less is taken for talk."""
    marks, found, start = list(_MARK.finditer(line)), False, 0
    # A name such as "Pass" or "March" is an argument, not the next order.
    marks = [mark for mark in marks if mark[1] or mark[3] or mark[2] not in roster.known]
    for at, mark in enumerate(marks):
        action, marked = _VERBS[mark[2].replace("-", " ")], bool(mark[1] or mark[3])
        end = marks[at + 1].start() if at + 1 < len(marks) else len(line)
        argument = line[mark.end() : min(end, mark.end() + MAX_ARGUMENT)].strip()
        before = line[max(start, mark.start() - MAX_ARGUMENT) : mark.start()]
        reading, rest = _arguments(action, argument, roster, author)
        why, ask = _doubt(reading, before, rest, marked=marked, private=private)
        if action == "vote" and not reading.names[0].sure and _NOBODY.match(argument):
            reading = Reading(("unvote",))
            if not why:
                why, ask = _FOR_NOBODY, True
        elif not marked and reading.names and not reading.names[0].sure:
            opens = _FILLER.fullmatch(_CLAUSE_END.sub("", before, 1).strip())
            is_given = before.endswith((" gets my ", " has my ")) and roster.mentions(before)
            if not (opens or is_given) or not (
                private
                or not argument.strip(".!")
                or reading.names[0].candidates
                or roster.mentions(argument)
            ):
                continue
            why, ask = why or "it may be only talk", True
        elif not marked and action == "pass" and why:
            continue
        if reading.names and not why and roster.mentions(re.split(rf"[.!]|{_BECAUSE}", rest)[0]):
            why, ask = "it names more players than the order takes", True
        if OPERATIVE.search(f"{before} {rest}") and reading.is_action:
            leads = OPERATIVE.search(before) and _FILLER.fullmatch(before)
            follows = OPERATIVE.search(rest) and _AFTERTHOUGHT.fullmatch(rest)
            reading = (
                reading.by(("operative",)) if leads or follows else reading._replace(performer_sure=False)
            )
        found, start = True, end - len(rest) if why or not marked else end
        yield reading._replace(why=why, ask=ask)
    if found:
        return
    if _NO_LYNCH.fullmatch(line):
        yield Reading(("unvote",), why=_FOR_NOBODY, ask=True)
    elif unknown := list(_unknown(line, roster, author)):
        yield from unknown
    elif private and (roster.mentions(line) or _CAPITAL.search(line) or _OWN_CASTLE.search(line)):
        yield Reading((), why="it names a player or a place, but no order that is known")
