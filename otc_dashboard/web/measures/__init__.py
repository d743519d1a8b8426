"""The Measures page: the catalogue, what the plan buys from it, and what that is worth."""

from otc_dashboard.web.measures.callbacks import register
from otc_dashboard.web.measures.layout import SLUG, layout
from otc_dashboard.web.page import Page

PAGE = Page(SLUG, "Measures", layout, register)
