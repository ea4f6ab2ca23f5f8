"""What is handed out, and its key, as pages and text."""
