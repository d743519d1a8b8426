"""Sentences, tables, charts and maps, built once for the screen and the reports."""
