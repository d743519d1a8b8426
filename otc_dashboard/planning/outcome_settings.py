"""A city's own figures for valuing a plan. They describe the plan and do not enter its objective."""

from otc_dashboard.settings import Settings


class OutcomeSettings(Settings):
    """Work, health and their value."""
