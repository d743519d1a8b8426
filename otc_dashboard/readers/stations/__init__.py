"""Weather stations: tables of their readings and of their places, as one ``Stations``."""
