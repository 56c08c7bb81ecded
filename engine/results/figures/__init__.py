"""The figures that both a run's closing summary and the analysis print. None of this needs pandas."""
