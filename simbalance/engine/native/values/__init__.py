"""The kinds of value that compiled code has, and the code for each operation on them."""
