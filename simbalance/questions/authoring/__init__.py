"""`describe` and `new`: what there is to play, and files to start from."""
