"""Decisions. Nothing here does I/O, and the time is an argument."""
