"""Two-class decisions with costs. Their words are in losses.en.j2 and losses.pt.j2."""

LOSS_STORIES = ("fraud", "factory", "farm", "water")
