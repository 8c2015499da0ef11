"""The dashboard, its feeds, its JSON API and its metrics."""
