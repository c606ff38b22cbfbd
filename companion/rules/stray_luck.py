"""Finding luck that does not come from `chance`, by reading the rules' code. No branch need be reached."""

import dis
import random
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from companion.rules.faults import GameFileError, is_authors

_LUCKY = ("random", "secrets", "numpy.random", "uuid")
_PROBLEM = (
    "this takes luck from “{}”, which saves, undo, real dice and odds know nothing of. "
    "Use chance.roll, chance.pick or chance.draw."
)


def _lucky(module: str) -> bool:
    return any(module == name or module.startswith(f"{name}.") for name in _LUCKY)


def _source(value: object) -> str:
    """The module that a value is, or comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", value)
    if isinstance(owner, random.Random):
        return "random"
    return str(getattr(owner if isinstance(owner, type | FunctionType) else type(owner), "__module__", ""))


def refuse_in_functions(functions: Iterable[object]) -> None:
    """Look through these functions, and through those of the author's that they call."""
    pending, seen = list(functions), set[object]()
    while pending:
        function = pending.pop()
        if isinstance(function, type) and function not in seen:
            seen.add(function)
            pending += [item for item in vars(function).values() if isinstance(item, FunctionType)]
        elif isinstance(function, FunctionType) and function not in seen:
            seen.add(function)
            if is_authors(function.__code__.co_filename):
                pending += refuse_in_code(function.__code__, function.__globals__ | _enclosed(function))
        elif isinstance(function, partial):
            pending.append(function.func)


def _enclosed(function: FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            found[name] = cell.cell_contents
    return found


def refuse_in_code(code: CodeType, names: Mapping[str, Any], *, loading: bool = False) -> list[object]:
    """Raise at the first use of such luck, or return the other things that the code names.

    With `loading`, only what runs as the file loads is looked at, and importing is no fault.
    """
    named: list[object] = []
    last: object = None
    for step in dis.get_instructions(code):
        value, source = None, ""
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF"):
            value = names.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(last, ModuleType):
            value = getattr(last, step.argval, None)
        elif step.opname == "IMPORT_NAME" and not loading:
            source = step.argval
        if _lucky(source := source or _source(value)):
            line = step.positions.lineno if step.positions else code.co_firstlineno
            raise GameFileError(_PROBLEM.format(source), code.co_filename, line)
        named.append(last := value)
    for inner in code.co_consts:
        is_function = (
            isinstance(inner, CodeType) and inner.co_flags & 1 and not inner.co_name.endswith("comp>")
        )
        if isinstance(inner, CodeType) and not (loading and is_function):
            named += refuse_in_code(inner, names, loading=loading)
    return named
