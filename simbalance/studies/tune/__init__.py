"""Searching the settings for those that meet a goal."""
