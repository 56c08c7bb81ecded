"""What a person sees in the terminal: a board, a replayed line, a run's summary, and the prompt of `play`."""
