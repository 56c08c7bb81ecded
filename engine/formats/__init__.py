"""Other programs' deal formats and numbers, and boards typed by hand. `reading.py` is the way in."""
