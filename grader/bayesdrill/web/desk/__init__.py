"""The instructor's desk: marking by hand, doubts about hand-ins, and a page for each student."""
