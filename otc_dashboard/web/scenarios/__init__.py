"""The Scenarios page: name, save, reopen and compare."""

from otc_dashboard.web.page import Page
from otc_dashboard.web.scenarios.callbacks import register
from otc_dashboard.web.scenarios.layout import SLUG, layout

PAGE = Page(SLUG, "Scenarios", layout, register)
