"""The release of simbalance."""

__version__ = "0.1.0"
FORMAT = 1  # of results folders, and of what --json prints
