"""Playing games, compiled or interpreted, and writing their rows."""
