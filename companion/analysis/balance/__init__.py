"""The balance report: what many games by bots say of a game’s seats, cards and moves."""
