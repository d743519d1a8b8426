"""Polygons on grids and on each other. Arrays in, arrays out."""
