"""Solvers and bots for one-file games, which work on plain tuples."""
