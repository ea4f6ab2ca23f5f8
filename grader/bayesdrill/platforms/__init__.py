"""The ways in which work reaches a run. Each platform's module has every quirk of it, and makes its hand-ins."""
