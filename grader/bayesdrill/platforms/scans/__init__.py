"""Scans and photos of printed answer sheets: finding their pages, reading the marks, and making hand-ins of them."""
