"""`replay`: a stored game, told move by move."""
