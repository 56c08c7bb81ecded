"""What solvers share: a priority queue, a set of keys, memory, weights, and which cards cover which."""
