"""Files for a learning management system: handouts and grades out, and question banks."""
