"""Questions that drive the runner and read its rows."""
