"""Silvereye's rules, by topic."""
