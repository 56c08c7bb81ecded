"""The batch runner: many deals, in worker processes, into a results file."""
