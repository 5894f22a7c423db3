"""Reading tables of settings, such as decks of cards, from spreadsheets."""
