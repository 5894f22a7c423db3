"""`--playtests`: real plays give the pace, and put the simulation to the test."""
