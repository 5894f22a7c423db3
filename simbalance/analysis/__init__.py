"""Pure functions: rows in, estimates with intervals out."""
