"""What the chances of winning in the table `moves` say of a game: when and by what it's decided."""
