"""What every game stands on: the protocol, chance, events, tables and errors."""
