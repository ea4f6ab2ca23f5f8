"""Exercises, their parts and mistakes, and the bank that holds them."""
