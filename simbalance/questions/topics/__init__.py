"""What several questions say of a game: its fairness, length, leads, scores and changes."""
