"""Exact mathematics of Naive Bayes, Bayesian networks and decision theory."""
