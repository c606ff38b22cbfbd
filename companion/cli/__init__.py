"""The command line. Each command imports what it needs, so that all of them start quickly."""

from companion.cli.app import main

__all__ = ["main"]
