"""From the search's path to the moves that a person would play, and to the best line."""
