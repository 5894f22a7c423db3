"""Findings, words, charts, documents and their renderers. It knows no question."""
