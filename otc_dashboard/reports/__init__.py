"""Plans written as files. Nothing here recomputes."""
