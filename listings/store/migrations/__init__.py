"""Each module is one step of the schema, in the order of the numbers."""
