"""Games in progress: one SQLite file each, with undo, seats and exports."""

from companion.saves.export import export
from companion.saves.session import Session

__all__ = ["Session", "export"]
