"""All that a function can reach besides its arguments, noted so that a change to any of it is seen."""

import gc
import sys
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property, partial
from operator import is_
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

_ATOMS = (int, str, bool, float, bytes, type(None))
_CONTAINERS = (list, tuple, set, frozenset, deque, CellType, partial, MethodType)
_UNSET = object()


class Footprint:
    """The globals, closure variables and objects that `root` and `others` can reach, as they are now.

    Libraries are not looked into, nor is anything whose id is in `avoid`. A *place* is the id of an object
    that holds others, with a name where it is one variable among many.

    >>> bonus = [0]
    >>> noted = Footprint({"bonus": bonus})
    >>> len(noted.changed()), bonus.append(1), len(noted.changed())
    (0, None, 1)
    """

    def __init__(self, root: object, *others: object, avoid: Collection[int] = ()) -> None:
        #: By place: its holder, and what that held.
        self.places: dict[tuple[int, str], tuple[Any, list[Any]]] = {}
        #: False if it reaches a library's object that could change unseen, such as an array.
        self.is_whole = True
        self._home = str(getattr(root, "__module__", "")).partition(".")[0]
        #: Every name that its code mentions.
        self.names: set[str] = set()
        self.namespaces: list[Any] = []
        met, waiting = set(avoid), [root, *others]
        while waiting:
            if type(item := waiting.pop()) not in _ATOMS and id(item) not in met:
                met.add(id(item))
                waiting += self._look_into(item)
            if not waiting:  # Of a module or a class, only the names that some code mentions matter.
                found = [(space, self.names & vars(space).keys()) for space in self.namespaces]
                waiting = [
                    held for space, names in found for name in names for held in self._note(space, name)
                ]

    def changed(self) -> set[tuple[int, str]]:
        """The places that hold something else by now."""
        return {
            place
            for place, (holder, was) in self.places.items()
            if len(now := _held(holder, place[1])) != len(was) or not all(map(is_, now, was))
        }

    def _note(self, holder: Any, name: str = "") -> list[Any]:
        if (id(holder), name) in self.places:
            return []
        self.places[id(holder), name] = holder, (held := _held(holder, name))
        return held

    def _is_own(self, module: str | None) -> bool:
        package = (module or "").partition(".")[0]
        if package == "companion" or package in sys.stdlib_module_names:
            return False
        return package in (self._home, "__main__") or "site-packages" not in str(sys.modules.get(package))

    def _look_into(self, item: Any) -> Iterator[Any]:
        if isinstance(item, FunctionType):
            yield from (item.__defaults__, item.__kwdefaults__, *(item.__closure__ or ()))
            if self._is_own(item.__globals__.get("__name__")):
                yield vars(item)
                self.names |= (names := _names_in(item.__code__))
                for name in names:
                    yield from self._note(item.__globals__, name)
        elif isinstance(item, ModuleType | type):
            yield from item.__bases__ if isinstance(item, type) else ()
            if self._is_own(item.__module__ if isinstance(item, type) else item.__name__):
                self.namespaces.append(item)
        elif isinstance(item, staticmethod | classmethod | property):
            yield item.fget if isinstance(item, property) else item.__func__
        elif isinstance(item, (*_CONTAINERS, dict, SimpleNamespace)) or any(
            self._is_own(kind.__module__) for kind in type(item).__mro__
        ):
            yield from (type(item), *self._note(item))
        elif callable(item):
            yield getattr(item, "__self__", None)
        elif type(item).__hash__ is None or isinstance(item, Iterator):
            self.is_whole = False


@cache
def _names_in(code: CodeType) -> frozenset[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return frozenset(code.co_names).union(*inner)


def _held(holder: Any, name: str) -> list[Any]:
    if name:
        return [(holder if isinstance(holder, dict) else vars(holder)).get(name, _UNSET)]
    if isinstance(holder, dict):
        return [*holder, *holder.values()]
    if isinstance(holder, _CONTAINERS) or not hasattr(holder, "__dict__"):
        return gc.get_referents(holder)
    # Working out a cached property is no change.
    kind: Mapping[str, Any] = vars(type(holder))
    return [value for key, value in vars(holder).items() if not isinstance(kind.get(key), cached_property)]
