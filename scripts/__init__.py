"""Rebuilds the files in ``data/``. Start with ``python -m scripts.build_demo``."""
