"""Formulas: TeX is read once into a tree, and each output is written from that tree."""
