"""What waits for a person, and how their marks are taken."""
