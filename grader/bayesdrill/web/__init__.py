"""The doors that open in a browser: practice, the instructor's desk, the class server and `show --watch`."""
