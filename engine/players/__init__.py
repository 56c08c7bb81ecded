"""Players: whatever turns a position into a line of moves."""
