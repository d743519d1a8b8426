"""The Heat island page: measure it from stations, learn its causes, and open a plan on it."""

from otc_dashboard.web.heat_island.callbacks import register
from otc_dashboard.web.heat_island.layout import SLUG, layout
from otc_dashboard.web.page import Page

PAGE = Page(SLUG, "Heat island", layout, register, shows_settings=False)
