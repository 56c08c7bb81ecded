"""The solver for Pyramid. Start with `solver.py`. `search.py` finds verdicts, `best_line.py` best lines."""
