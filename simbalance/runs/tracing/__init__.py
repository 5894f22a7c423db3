"""Tables that are filled by playing a run's games again, which leaves its own rows untouched.

`steps` follows a game, and `names` puts its moves into words. With a trained player, `judging`
adds the chance of winning, which `calibration` fits to the players at the table. `moves` makes the
table of that, and `filling` stores any such table.
"""
