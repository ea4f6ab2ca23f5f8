"""Practice in the browser, served to this machine alone."""
