"""The moves that each kind of search tries, and those that it may leave out."""
