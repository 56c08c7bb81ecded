"""The solver for Golf, TriPeaks and Black Hole. Start with `solver.py`."""
