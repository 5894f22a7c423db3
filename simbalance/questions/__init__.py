"""One folder for each question: what it plays, how it judges the rows, and how it tells the answer.

A folder's `__init__.py` declares its question and imports little, so that the command line starts
quickly. `catalogue.py` lists them all.
"""
