from .board import Board


class Console(Board):
    """The GM's view and options already hold everyone's, so the same panel serves."""
