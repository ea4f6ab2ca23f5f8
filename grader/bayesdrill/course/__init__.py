"""An assignment, its roster, and the run that stores what was issued and received."""
