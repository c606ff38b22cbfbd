"""The tabs of the moderator’s console."""
