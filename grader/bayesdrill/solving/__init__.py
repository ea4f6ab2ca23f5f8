"""Worked solutions on one's own data. Each module's `solve_...` reads a problem and returns a `Solution`."""
