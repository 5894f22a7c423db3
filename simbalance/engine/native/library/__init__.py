"""The functions and methods that compiled code may call, other than the user's own."""
