"""Making up for glare, which pales a part of a photo. The printed rings, which are all alike, show by how much."""

import numpy as np

from bayesdrill.platforms.scans.lighting import Darkness
from bayesdrill.platforms.scans.marks import Mark, State
from bayesdrill.platforms.scans.rings import Places, darkness_of_rings
from bayesdrill.platforms.scans.writing import PRINT, TRACE

_NEIGHBOURS = 5  # unmarked rings, that show how pale the picture is around a mark
_FEWEST_MARKS = 8
_MOST_GAIN = 2
_MORE_ALIKE = 0.9  # the share of their unevenness that the marks may keep


def without_glare(contents: list[State | Mark], windows: Darkness, centres: Places) -> list[State | Mark]:
    """Of all the bubbles of a page. Low toner pales rings too, but not marks, so these must become more alike."""
    marks = {place: it for place, it in enumerate(contents) if isinstance(it, Mark) and it.strength > TRACE}
    unmarked = [place for place, content in enumerate(contents) if content in ("empty", "shaded")]
    if len(marks) < _FEWEST_MARKS or len(unmarked) < _NEIGHBOURS:
        return contents

    distances = np.linalg.norm(centres[list(marks), None] - centres[unmarked], axis=2)
    neighbours = distances.argsort(axis=1)[:, :_NEIGHBOURS]
    printed = np.median(darkness_of_rings(windows[unmarked])[neighbours], axis=1).clip(min=PRINT)
    gains = np.clip(np.quantile(printed, 0.75) / printed, 1, _MOST_GAIN)

    strengths = np.array([mark.strength for mark in marks.values()])
    is_meant = strengths > np.median(strengths) / 2  # the others were rubbed out, in glare or not
    if _unevenness((strengths * gains)[is_meant]) >= _MORE_ALIKE * _unevenness(strengths[is_meant]):
        return contents
    darkened = {place: mark.darkened(gain) for (place, mark), gain in zip(marks.items(), gains, strict=True)}
    return [darkened.get(place, content) for place, content in enumerate(contents)]


def _unevenness(strengths: Darkness) -> float:
    return float(abs(np.log(strengths / np.median(strengths))).mean())
