"""The games. Each is a package with the same file names, and none imports another."""
