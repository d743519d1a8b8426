"""Thermal comfort indices and their surrogates. Arrays in, arrays out."""
