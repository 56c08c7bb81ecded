"""The command line. It parses and prints; the engine and the analysis do the work."""
