"""The exact solvers, a folder for each family of games. `solver.py` says what each must do."""
