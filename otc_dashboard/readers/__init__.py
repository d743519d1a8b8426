"""Files to checked records, in the product's units."""
