"""Bluff as a `Game` whose `check`, `apply` and `options` are written by hand. The shared tests play it.

Each player has a secret die. Whoever dares rolls two more, and scores if the three reach the target.
"""
