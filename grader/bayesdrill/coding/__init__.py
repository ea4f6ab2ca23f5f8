"""Programming exercises: how they are written, handed out, run in the sandbox and marked."""
