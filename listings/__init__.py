"""Watch listing sites and record what is new, changed or gone."""
