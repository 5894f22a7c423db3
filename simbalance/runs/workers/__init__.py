"""Cutting cells into chunks, and playing them on threads, processes or a cluster."""
