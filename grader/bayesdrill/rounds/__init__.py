"""The use cases: the only code that both changes a run and writes outputs."""
