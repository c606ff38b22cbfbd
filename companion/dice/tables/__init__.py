"""A GM's own roll tables: reading, checking, rolling and writing them."""
