"""Telling people: what is queued for whom, how it is worded, and its delivery."""
