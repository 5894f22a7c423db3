"""Turning plain functions into machine code. Only this folder touches numba and LLVM.

`cache` and `machine` are enough to run code that was compiled before; the rest imports numba.
"""
