"""Model solutions of the programming exercises."""
