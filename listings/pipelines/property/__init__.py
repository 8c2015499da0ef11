"""Committing the pages of a property source."""
