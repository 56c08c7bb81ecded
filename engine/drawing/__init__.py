"""A table of cards as SVG, and a page that plays a line on it."""
