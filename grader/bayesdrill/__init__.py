"""Randomised, auto-graded exercises on Naive Bayes, Bayesian networks and decision theory."""
