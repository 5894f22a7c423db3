"""Turning plain functions into machine code. Only this folder touches LLVM.

The compiler knows a list of operations that give CPython's result, and refuses all others.
`syntax/` walks a function's source, `values/` writes the code for each operation, and `library/`
holds the functions that may be called. `cache` and `machine` are enough to run code that was
compiled before.
"""
