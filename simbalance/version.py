"""The release of simbalance."""

__version__ = "0.1.0"
