"""A run on disk: its store, its log, its mailbox, and how an older format is opened."""
