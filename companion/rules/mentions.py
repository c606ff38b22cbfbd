"""The modules and files that a piece of Python may use, found without running it."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_LONGEST_PATH = 200


class Mentions(NamedTuple):
    #: Each as its number of leading dots and the parts of its name. `from a import b` may mean a module b.
    imports: list[tuple[int, list[str]]]
    #: Every piece of text that could be a path or part of one, except of files that it writes.
    paths: list[str]


@lru_cache(maxsize=256)
def mentions_in(source: bytes) -> Mentions:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # Running it tells the mistake.
        return Mentions([], [])
    tree.body = [node for node in tree.body if not _is_for_scripts(node)]
    imports: list[tuple[int, list[str]]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parts = node.module.split(".") if node.module else []
            imports += [(node.level, [*parts, alias.name]) for alias in node.names]
    texts = _texts(tree) - {text for place in _written(tree) for text in _texts(place)}
    return Mentions(imports, sorted(text for text in texts if _could_be_path(text)))


def _is_for_scripts(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"


def _could_be_path(text: str) -> bool:
    return (
        len(text) <= _LONGEST_PATH
        and text.isprintable()
        and not re.search(r"^[/\\]|\.\.|\*\*.|:", text.replace("**/", ""))
    )


def _texts(tree: ast.AST) -> set[str]:
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def _written(tree: ast.AST) -> Iterator[ast.AST]:
    """Each call that writes a file, and what is assigned to the names that say which."""
    names = set[str]()
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and (place := _target(call)):
            names |= {node.id for node in ast.walk(place) if isinstance(node, ast.Name)}
            yield place
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in names:
            yield node.value


def _target(call: ast.Call) -> ast.AST | None:
    given = [*call.args, *(word.value for word in call.keywords)]
    writes = any(re.fullmatch(r"[wax][bt+]*", str(getattr(node, "value", ""))) for node in given)
    match call.func:
        case ast.Name("open") if writes:
            return given[0]
        case ast.Attribute(path, name) if name in ("write_text", "write_bytes") or (
            name == "open" and writes
        ):
            return path
    return None
