"""A flat-hunter's simulated month and year, judged by the portal's own record."""
