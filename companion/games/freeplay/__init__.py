"""A save with no game: just players, the dice tray and the shelf of tables."""
