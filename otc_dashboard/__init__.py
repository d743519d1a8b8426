"""OTC Dashboard."""
