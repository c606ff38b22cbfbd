"""The rules of Court Gossip, by topic."""
