"""The cache that a server's workers share."""

from flask import Flask
from flask_caching import Cache

from otc_dashboard.files import home
from otc_dashboard.planning.cache import share_through


def attach_store(server: Flask) -> None:
    config = {"CACHE_TYPE": "SimpleCache", "CACHE_DIR": str(home("cache")), "CACHE_DEFAULT_TIMEOUT": 0}
    share_through(Cache(server, config=config, with_jinja2_ext=False).cache)
