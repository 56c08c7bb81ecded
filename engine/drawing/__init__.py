"""Drawing a game's cards as SVG, and the HTML page that replays a line of moves."""
