"""Gridded climate in any of its formats, as one ``Climate``. A format's library is imported when a file needs it."""
