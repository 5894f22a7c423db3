"""Finding games and strategies, planning an experiment, playing it and storing its rows."""
