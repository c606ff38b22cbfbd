"""A whole game in one file: what its author writes, and what runs it."""
