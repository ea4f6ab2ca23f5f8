"""LTI 1.3: the class server as a tool inside an LMS."""
