"""`load`, `report` and `export`: reading a results folder. Nothing is played."""
