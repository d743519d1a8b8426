"""Splitting a budget. Arrays in, arrays out."""
