"""The dashboard: controls in, views out."""
