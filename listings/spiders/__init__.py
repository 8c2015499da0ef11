"""The three jobs."""

JOBS = ("discovery", "sweep", "verification")
