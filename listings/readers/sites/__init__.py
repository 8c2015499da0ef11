"""Readers for single portals."""
