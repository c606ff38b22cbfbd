"""A tabletop companion: run a game, get its exact odds, show each player what they may know."""

from companion.core.errors import CompanionError

__all__ = ["CompanionError"]
