"""The class server: students answer and hand in from a secret link, or from inside an LMS."""
