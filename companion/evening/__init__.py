"""What any table needs beside its game: handouts, trackers, turn order, saved rolls, a party and sessions."""
