"""Endless variants for one student, with their progress kept on their own machine. It never reads a run."""
