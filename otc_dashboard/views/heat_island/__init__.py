"""A heat island as sections, for its page, its commands and the report."""
