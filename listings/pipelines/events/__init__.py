"""Committing the pages of an event source."""
