"""Gradescope: the autograder that we export, and the results that it shows."""
