"""Bluff: the small game that docs/adding-a-game.md builds.

Each player has a secret die. Whoever dares rolls two more, and scores if the three reach the target.
"""
