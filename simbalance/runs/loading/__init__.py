"""Finding games and strategies, and running their files."""
