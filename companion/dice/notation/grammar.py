"""The one parser, for rolling and for odds.

What a letter means depends on where it stands and on the dialect: `x`, `e` and `r` are free as names, a name
ends where a die begins (`Nd6`), and `d` starts a die only before its sides, which leaves `DI` a name.
"""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import NoReturn, TypeVar

from companion.core.names import find
from companion.core.words import listed
from companion.dice.limits import (
    MAX_BRACKETS,
    MAX_LENGTH,
    MAX_LISTED_FACES,
    MAX_NUMBER,
    MAX_OPERATIONS,
    MAX_PROGRAM_LENGTH,
)
from companion.dice.notation import dialects
from companion.dice.notation.functions import USAGE
from companion.dice.notation.syntax import (
    DIALECTS,
    NOTHING,
    Call,
    Cards,
    Conditional,
    Dice,
    DiceError,
    Group,
    Modifier,
    Node,
    NotationError,
    Number,
    Operation,
    Parsed,
    Text,
    Word,
)

T = TypeVar("T")
#: After one of these, a word such as `hits=2` is part of the expression, and sets no parameter.
OPENING_WORDS = ("let", "if", "else", "and", "or", "not")


def _token(pattern: str) -> re.Pattern[str]:
    """A pattern that also passes over the space and comments after it."""
    return re.compile(rf"(?:{pattern})(?:\s+|#.*)*+", re.IGNORECASE)


_NAME = r"[^\W\d]+?(?=d[\d%{\[(]|df(?![a-z_]))|[^\W\d]+"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
_OPERAND = _token(
    rf"(?P<number>[0-9]+(?:\.[0-9]++(?!\s*d))?)|(?P<text>{_QUOTED})|(?P<sign>[-+])|(?P<open>\(|\[\[|\{{)"
    r"|(?P<die>(?=d\s*(?:[\d%({\[]|f(?![a-z_])|f(?:k|d[hl\d]|r|cs|e|x|min|max))))"
    r"""|(?P<not>not(?=\s*[("']|\s+[\w{]))|(?P<call>round|ranked|[^\W\d]++(?<!d))\s*\("""
    rf"|(?P<word>{_NAME})"
)
_OPERATOR = _token(r"([<>!=]=|[<>=≥≤≠]|\*\*|[-+*/x%^]|(?:if|and|or)(?![^\W\d]))")
_START = _token(r"(?:\s*/(?:r|roll|gmroll|gr)\s)?")
_LET = _token(r"let\s+(?!df\b)([^\W\d]\w*)\s*=(?!=)")
_ELSE = _token(r"else(?![^\W\d])")
_D = _token(r"d(?=\s*[\d%({\[fc])")
_SIDES = _token(r"([0-9]+|[%fc])")
_NUMBER, _WORD, _STRING = _token("([0-9]+)"), _token(f"({_NAME})"), _token(f"({_QUOTED})")
_SIGNED = _token(r"([-+]?)\s*([0-9]+)")
_COMPARE = _token(r"([<>!=]=|[<>=≥≤≠])")
_LABEL = _token(r"\[[^\[\]]*[^\W\d][^\[\]]*\]")
_NAMES_SOMETHING = re.compile("[;\"'“‘]")
_DIGIT_COMMA, _THOUSANDS = re.compile(r"\d,\d"), re.compile(r"\d,\d{3}\b")
_SPACE = _token("")
_MODIFIERS = {dialect: _token(f"({words})") for dialect, words in dialects.MODIFIER_WORDS.items()}
_TYPOGRAPHY = str.maketrans("−–—‐‑‒×·∗÷⁄\u200b\ufeff“”„‘’", '------***//  """\'\'')
_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "=", "^": "**"}
_IF, _NOT, _COMPARISON, _NEGATION = 1, 4, 5, 8
_STRENGTHS = {"if": _IF, "or": 2, "and": 3, "+": 6, "-": 6, "*": 7, "/": 7, "x": 7, "%": 7, "**": 9}
_CONDITION_HINT = "Write a choice as “2d6 if x > 10 else 0”"
_NAMED_SIDES = {"66": "66", "666": "666", "00": "%", "%": "%", "f": "F"}


def _whole(digits: str) -> int:
    if int(digits) > MAX_NUMBER:
        raise DiceError(f"{digits[:20]} is too large: numbers in an expression go up to {MAX_NUMBER:,}.")
    return int(digits)


def _plain(text: str) -> str:
    """ASCII signs and digits, one character for one, so that an error can point into what was typed."""
    if text.isascii():
        return text
    wide = (unicodedata.normalize("NFKC", letter) if letter > "\uff00" else letter for letter in text)
    return "".join(letter[0] for letter in wide).translate(_TYPOGRAPHY)


def _complaint(text: str, position: int) -> str:
    letter, before = text[position], text[:position].rstrip()
    if target := re.match(r"(?:t|tn|dc|ac|vs\.?) ?(\d+)", text[position:], re.IGNORECASE):
        counting = f"cs>={target[1]} straight after the dice to count them"
        return f"Write >={target[1]} for a total, or {counting}, for the target"
    if letter in "dD" and before[-1:].isdigit():
        return "A die needs its sides, as in d6, d%, dF, d{1,2,4} or d(S), after the “d”"
    if letter == "." and text[position + 1 : position + 2].isdigit():
        return "Only whole numbers can be used, but there is a decimal point"
    if letter in "\"'“‘" and not _STRING.match(_plain(text), position):
        return "A closing quotation mark is missing for the one"
    if letter == "?" and ":" in text[position:] and text[position + 1 : position + 2] != "{":
        return f"{_CONDITION_HINT}, with no “?” as"
    if re.search(r"(?:^|;)\s*if\b[^;]*$", before, re.IGNORECASE):
        return f"{_CONDITION_HINT}, with the result before the condition"
    if re.match(r"\s*[^\W\d]+\s*=[^=;]*;", text) and before.endswith(";"):
        return "A throw is named with “let”, as in “let x = d20; x > 10”, before a result such as the one"
    if letter in "@?":
        return f"A character sheet cannot be asked. Write a plain name, such as STR, for the “{letter}”"
    if letter == "!" and (late := re.search(r"(\d*d\d+) ?([<>]?=? ?\d+)$", before)) and late[2][0] in "<>=":
        on = "".join(re.findall(r"^!([<>]?=?\d+)", text[position:]))
        example = f"{late[1]}{'e' + on if on else '!'}cs{late[2]}"
        return f"Explode first and then count, as in {example}, in place of the “!”"
    if re.search(r"[-+*/<>=] ?\d+$", before) and re.match(r"!|(k[hl]?|d[hl]|ro?|e)\d", text[position:]):
        return "What is done to dice goes straight after them, as in 2d20kh1+5, unlike the one"
    return f"Unexpected “{letter if letter.isprintable() else ascii(letter)[1:-1]}”"


class _Parser:
    def __init__(self, typed: str, dialect: str) -> None:
        self.typed, self.dialect = typed, dialect
        self.text = dialects.without_remark(_plain(typed), dialect)
        self.at = self.brackets = self.operations = 0
        self.lets: set[str] = set()
        self.parameters: dict[str, str] = {}
        self.names: list[str] = []

    def take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if found := token.match(self.text, self.at):
            self.at = found.end()
        return found

    def skip(self, sign: str) -> bool:
        if not self.text.startswith(sign, self.at):
            return False
        self.at += len(sign)
        if (following := self.text[self.at : self.at + 1]).isspace() or following == "#":
            self.take(_SPACE)
        return True

    def fail(self, problem: str = "", at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        if at < len(self.text):
            raise NotationError(problem or _complaint(self.typed, at), self.typed, at)
        ending = "A closing bracket is missing" if self.brackets else "The expression ends too soon"
        raise NotationError(problem or ending, self.typed, len(self.typed.rstrip()))

    def count_operation(self) -> None:
        self.operations += 1
        if self.operations > MAX_OPERATIONS:
            raise DiceError(f"An expression has at most {MAX_OPERATIONS} signs and names.")

    def program(self) -> Parsed:
        self.take(_START)
        lets = []
        while found := self.take(_LET):
            name = found[1]
            if any(map(str.isdigit, name)):
                self.fail("A name has only letters and underscores, unlike the one", found.start(1))
            node = self.expression()
            if name.casefold() in self.lets or name in self.parameters.values():
                self.fail(f"“{name}” is already in use before it is named", found.start(1))
            if self.at >= len(self.text) or not self.skip(";") or self.at >= len(self.text):
                self.fail(f"A semicolon and then the result must follow “let {name} = …”")
            self.count_operation()
            self.lets.add(name.casefold())
            lets.append((name, node))
        results = [self.expression()]
        while self.skip(","):
            comma = self.at - 1
            results.append(self.expression())
            is_decimal = isinstance(results[-1], Number) and _DIGIT_COMMA.match(self.text, comma - 1)
            if is_decimal or _THOUSANDS.match(self.text, comma - 1):
                self.fail("Write whole numbers in plain digits, without the comma", comma)
        self.skip(";")
        if self.at < len(self.text):
            self.fail()
        return Parsed(lets, results, list(self.parameters.values()), list(dict.fromkeys(self.names)))

    def expression(self, weakest: int = 0) -> Node:
        """Everything that binds more strongly than `weakest`."""
        left = self.operand(weakest)
        compared: Operation[Node] | None = None
        while found := _OPERATOR.match(self.text, self.at):
            sign = found[1].lower()
            sign = _SIGNS.get(sign, sign)
            strength = _STRENGTHS.get(sign, _COMPARISON)
            if strength <= weakest:
                break
            is_between = compared and isinstance(compared.right, Word) and compared.sign[0] == sign[0] in "<>"
            if strength == _COMPARISON and compared and not is_between:
                self.fail("Only a name between bounds, as in 7 <= x <= 9, is compared twice, unlike this")
            self.at = found.end()
            self.count_operation()
            if strength == _IF:
                condition = self.expression(_IF)
                if not self.take(_ELSE):
                    self.fail("An “if” needs its “else”")
                return Conditional(condition, left, self.expression())
            right = self.expression(_NEGATION if sign == "**" else strength)
            if strength == _COMPARISON and compared:
                left = Operation("and", left, Operation(sign, compared.right, right))
            else:
                left = Operation(sign, left, right)
            compared = left if strength == _COMPARISON else None
        return left

    def operand(self, weakest: int) -> Node:
        start = self.at
        found = _OPERAND.match(self.text, start) or self.fail()
        self.at = found.end()
        kind = found.lastgroup or ""
        text = found[kind]
        node: Node
        if kind == "word":
            node = self.word(text)
        elif kind == "number":
            units, _, decimals = text.partition(".")
            node = Number(_whole(units))
            if decimals.strip("0"):
                node.value += Fraction(_whole(decimals), 10 ** len(decimals))
        elif kind == "text":
            self.names.append(self.quoted(found, kind))
            return Text(self.names[-1])
        elif kind == "sign":
            self.count_operation()
            node = self.expression(_NEGATION)
            return Operation("-", NOTHING, node) if text == "-" else node
        elif kind == "not":
            if weakest > _NOT:
                self.fail("Put brackets round the “not”", start)
            self.count_operation()
            return Call("not", [self.expression(_NOT)])
        elif kind == "call":
            node = self.call(text.lower(), start)
        elif kind == "open":
            node = self.bracketed(text, start)
        else:
            node = Number(1)
        if self.text[self.at : self.at + 1] in "dD[":
            if self.take(_D):
                node = self.dice(node, start)
            self.take(_LABEL)
        return node

    def word(self, name: str) -> Word:
        # In `let pool = (POOL)d6`, the spelling tells the two apart.
        if name.casefold() in self.lets and name not in self.parameters.values():
            return Word(name, is_throw=True)
        self.parameters.setdefault(name.casefold(), name)
        return Word(name)

    def quoted(self, found: re.Match[str], group: str | int) -> str:
        return " ".join(self.typed[found.start(group) + 1 : found.end(group) - 1].split())

    def items(self, item: Callable[[], T], closing: str, start: int) -> list[T]:
        """Items between commas, after an opening bracket at `start`."""
        self.brackets += 1
        if self.brackets > MAX_BRACKETS:
            self.fail(f"Brackets go deeper than the limit of {MAX_BRACKETS}", start)
        items = [item()]
        while self.skip(","):
            items.append(item())
        if not self.skip(closing):
            self.fail()
        self.brackets -= 1
        return items

    def bracketed(self, opening: str, start: int) -> Node:
        members = self.items(self.expression, {"(": ")", "[[": "]]", "{": "}"}[opening], start)
        if opening != "{" and len(members) == 1:
            if isinstance(members[0], Dice):
                members[0].bracketed = True
            return Call("sum", members) if opening == "[[" else members[0]
        modifiers = self.modifiers()
        if opening != "{" and not modifiers:
            self.fail(
                "Write several results with no brackets, and a pool in {…}, in place of the list", start
            )
        return Group(members, modifiers, opening != "{" or dialects.adds_up(self.dialect, len(members)))

    def call(self, word: str, start: int) -> Node:
        self.count_operation()
        if word not in USAGE:
            functions = listed(sorted(USAGE.keys() - {"not"}))
            self.fail(f"The functions are {functions}, and * multiplies. There is no “{word[:30]}”", start)
        fewest, most, example = USAGE[word]
        misuse = f"Write {word} as in {example}, unlike the one"
        if word != "draw":
            known = len(self.names)
            arguments = self.items(self.expression, ")", start)
            if not fewest <= len(arguments) <= most:
                self.fail(misuse, start)
            if word == "count" and isinstance(arguments[-1], Text):
                del self.names[max(known, len(self.names) - 1) :]  # It is a symbol, and no result.
            return Call(word, arguments)
        count, *decks = self.items(self.count_or_deck, ")", start)
        if isinstance(count, list) or len(decks) != 1 or not isinstance(decks[0], list):
            self.fail(misuse, start)
        return Cards(count, decks[0], self.typed[start : self.at].strip())

    def count_or_deck(self) -> Node | list[tuple[int | str, Node]]:
        return self.items(self.card, "}", self.at) if self.skip("{") else self.expression()

    def card(self) -> tuple[int | str, Node]:
        face = self.face()
        if not self.skip(":"):
            self.fail("A card needs a colon and its number of copies")
        return face, self.expression()

    def face(self) -> int | str:
        if found := self.take(_STRING):
            return self.quoted(found, 1)
        found = self.take(_SIGNED) or self.fail()
        return -_whole(found[2]) if found[1] == "-" else _whole(found[2])

    def faces(self) -> range | list[str]:
        first = self.face()
        if isinstance(first, str):
            return [first]
        last = self.face() if self.skip("..") else first
        if isinstance(last, str):
            self.fail("A run of faces must end in a number,")
        return range(min(first, last), max(first, last) + 1)

    def dice(self, count: Node, start: int) -> Dice:
        die: Node | tuple[int, ...] | tuple[str, ...] | str | None
        if found := self.take(_SIDES):
            sides = found[1].lower()
            if sides == "c":
                die = (0, 1) if self.dialect == "foundry" else self.fail(at=found.start() - 1)
            elif sides in _NAMED_SIDES and not (self.dialect and sides[0] == "6"):
                die = _NAMED_SIDES[sides]
            else:
                die = Number(_whole(sides))
        elif (die := self.literal()) is None:
            die = self.listed_faces()
        return Dice(count, die, self.modifiers(), self.typed[start : self.at].strip())

    def listed_faces(self) -> tuple[int, ...] | tuple[str, ...]:
        start = self.at
        closing = "}" if self.skip("{") else "]" if self.skip("[") else self.fail()
        runs = self.items(self.faces, closing, start)
        if sum(map(len, runs)) > MAX_LISTED_FACES:
            raise DiceError(f"A die can list at most {MAX_LISTED_FACES:,} faces.")
        numbers = tuple(face for run in runs if isinstance(run, range) for face in run)
        symbols = tuple(run[0] for run in runs if isinstance(run, list))
        if numbers and symbols:
            self.fail('A die has numbers or symbols, with "" for a blank, but both are on the one', start)
        return numbers or symbols

    def literal(self) -> Node | None:
        if found := self.take(_NUMBER):
            return Number(_whole(found[1]))
        start = self.at
        if closing := ")" if self.skip("(") else "]]" if self.skip("[[") else "":
            first, *others = self.items(self.expression, closing, start)
            return self.fail("One number is wanted in the brackets", start) if others else first
        return None

    def target(self) -> Node:
        negative = self.skip("-")
        node = self.literal() or self.word((self.take(_WORD) or self.fail())[1])
        return Operation("-", NOTHING, node) if negative else node

    def modifiers(self) -> list[Modifier]:
        modifiers = []
        while found := self.take(_MODIFIERS[self.dialect]):
            self.count_operation()
            word, comparison = found[1].lower(), "="
            amount: Node | None
            if dialects.takes_condition(word, self.dialect) and (sign := self.take(_COMPARE)):
                comparison, amount = _SIGNS.get(sign[1], sign[1]), self.target()
            else:
                amount = None if word in dialects.BARE else self.literal()
            if amount is None and word in dialects.NEED_AMOUNT:
                self.fail()
            modifiers.append(Modifier(word, comparison, amount))
        if self.dialect == "foundry" and _COMPARE.match(self.text, self.at):
            self.fail(dialects.NO_BARE_COMPARISON)
        return dialects.translated(modifiers, self.dialect) if modifiers else modifiers


def tidied(text: str) -> str:
    """The same expression on one line, unless it has a comment, which ends with its line."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    return ("\n" if "#" in text else " ").join(lines)


def dialect_named(text: str) -> str:
    """One of `DIALECTS`, in whatever letter case it was given, or nothing for our own reading."""
    return text if not text or text in DIALECTS else find(text, DIALECTS, "dialect")


@lru_cache(maxsize=256)
def parse(text: str, dialect: str = "") -> Parsed:
    if len(text) > MAX_LENGTH and (len(text) > MAX_PROGRAM_LENGTH or not _NAMES_SOMETHING.search(text)):
        raise DiceError(
            f"An expression has at most {MAX_LENGTH} characters, or {MAX_PROGRAM_LENGTH:,} with named throws "
            f"or results; this one has {len(text):,}."
        )
    if not text.strip():
        raise DiceError("There is nothing to roll. Try something like 2d6+1.")
    return _Parser(text, dialect_named(dialect)).program()


def parameters(text: str, dialect: str = "") -> list[str]:
    """The names that an expression needs values for, as first written. Letter case does not matter."""
    return list(parse(text, dialect).parameters)
