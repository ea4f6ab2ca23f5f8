"""Turning an exercise's templates into Markdown."""
