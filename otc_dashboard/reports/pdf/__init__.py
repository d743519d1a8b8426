"""The PDF: Python works out what goes where, and the typst files beside it draw that."""
