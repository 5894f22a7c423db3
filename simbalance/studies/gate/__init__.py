"""The drift gate: recording a baseline, and checking today's code against it."""
