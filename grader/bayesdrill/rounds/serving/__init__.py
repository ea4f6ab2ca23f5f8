"""What the class server does with a run. Requests write only its mailbox, and the clerk does all that is slow."""
