"""What a game, its state, its settings and a strategy are."""
