"""The commands, grouped by job. Each parses its options, calls the engine or the analysis, and prints.

To keep `--help` quick, a command imports whatever needs pandas or Numba only when it runs.
"""
