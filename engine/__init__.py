"""The game, its players, the solver, the batch runner and the results format."""
