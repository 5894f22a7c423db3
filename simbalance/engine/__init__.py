"""What a game and a strategy are, and the loop that plays them, compiled or interpreted."""
