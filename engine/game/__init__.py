"""The game: cards, rules, deals, positions, plain moves and their notation."""
