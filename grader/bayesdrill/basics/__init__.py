"""What every floor needs: two languages, errors for users, and reading and writing files."""
