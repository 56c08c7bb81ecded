"""The commands, grouped by job. Each parses its options, calls the engine or the analysis, and prints.

To keep `--help` quick, whatever needs pandas or Numba is imported only when a command first uses it.
"""
