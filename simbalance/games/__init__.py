"""The shipped games, one package each; the small ones with known answers are in `classic`."""
