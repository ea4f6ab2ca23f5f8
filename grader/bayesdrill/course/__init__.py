"""An assignment, its roster, its sheets and results, and the term that they add up to."""
