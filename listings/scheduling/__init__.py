"""What is due, and the ways to launch it."""
