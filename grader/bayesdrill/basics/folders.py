"""Where the data that comes with bayesdrill is installed."""

from importlib.resources import files
from pathlib import Path

TEMPLATES = Path(str(files("bayesdrill.templates")))
BANK = Path(str(files("bayesdrill.exercises")))
