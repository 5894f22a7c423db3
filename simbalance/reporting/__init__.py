"""Findings in words, figures, and the forms that a report takes."""
