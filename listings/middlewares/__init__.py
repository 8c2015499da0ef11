"""Downloader middlewares, one for each concern."""
