"""Compare a page with what is stored, and commit the difference."""
