"""Jinja layouts, and the worked steps that exercises share."""
