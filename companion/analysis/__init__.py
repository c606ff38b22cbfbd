"""Exact odds by enumeration, estimates with intervals, and the claims of rulebooks."""
