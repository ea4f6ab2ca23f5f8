"""Where bayesdrill and its data are installed."""

from importlib.resources import files
from pathlib import Path

TOOLKIT = Path(__file__).parents[1]
TEMPLATES = Path(str(files("bayesdrill.templates")))
BANK = Path(str(files("bayesdrill.exercises")))
