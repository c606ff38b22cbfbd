"""Public names that load their module on first use. Every player's page imports their packages."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any


def lazy_names(package: str, modules: Mapping[str, Sequence[str]]) -> Callable[[str], Any]:
    """A package's `__getattr__`, given the names that each of its modules holds."""
    homes = {name: module for module, names in modules.items() for name in names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        # As `from home import name` does, so that a name may be a submodule.
        value = getattr(__import__(f"{package}.{homes[name]}", fromlist=[name]), name)
        setattr(import_module(package), name, value)
        return value

    return find
