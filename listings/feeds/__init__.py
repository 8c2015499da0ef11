"""What is stored, in the forms that other programs read."""
