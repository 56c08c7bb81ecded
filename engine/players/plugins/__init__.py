"""Users' own players: finding them, telling their versions apart, and playing them."""
