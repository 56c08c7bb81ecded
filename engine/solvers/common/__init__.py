"""The parts that several solvers share."""
