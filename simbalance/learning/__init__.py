"""Learning to play any game by self-play, from its declared state alone.

A state is read as `facts`. A `survey` of games shows which of them matter and what they mean
(`meanings`), and makes `inputs` of them for a `network`, by which the `player` values positions.
`training` improves the network by `lessons` and the `optimiser`, and keeps it in a `player_file`.
"""
