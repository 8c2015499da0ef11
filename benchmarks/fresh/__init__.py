"""The parts of the freshness benchmark."""
