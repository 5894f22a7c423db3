"""Small games whose true answers are known, one file each."""
