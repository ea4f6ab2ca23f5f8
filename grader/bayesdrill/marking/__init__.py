"""Follow-through, diagnosis and scores."""
