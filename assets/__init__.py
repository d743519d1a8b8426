"""Styles and scripts of the dashboard."""
