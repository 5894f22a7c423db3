"""What was asked for: flags and experiment files, and the cells that they make."""
