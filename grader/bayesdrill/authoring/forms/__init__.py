"""Exercises of a fixed form: true/false quads, multiple choice and open questions."""
