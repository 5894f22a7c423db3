"""Walking the source of a function: its statements, expressions, calls and loops."""
