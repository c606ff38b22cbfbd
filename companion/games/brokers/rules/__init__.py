"""The rules of Power Brokers, by topic."""
