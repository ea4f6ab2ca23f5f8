"""Taking out the lines that a feeder, a printer's drum or a crease has left on a page.

Only a thin line that comes in from a margin is taken out, if it reaches the other margin or is long and dead straight.
So a student's line through a row of bubbles stays. So does any ink that is darker or wider than the streak it meets.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bayesdrill.platforms.scans.lighting import Darkness, Levels, darkness_of

# In pixels. All here is said of upright lines; level ones are found on the page turned over.
_MARGIN = slice(50, 74)  # bare on every page, and far enough in to be on the scan
_EDGE = 60  # a line nearer to the side than this crosses nothing
_HALF_WIDTH = 7  # of the widest streak, with its blur
_WIDEST_DARK = 5
_STRAY = 10  # how far a line may bend away from straight
_STEP = 16  # along a line, over which it is taken to be straight

_FAINTEST = 0.04  # in darkness
_HIDES_INK = 0.2
_STEEPEST = 0.1  # a slope
_LEAST_COVER = 0.85  # of its length
_COVER_IF_STRAIGHT = 0.95
_SHORTEST = 0.3  # of the page, for a line that stops on it
_MOST_ENDS = 16  # in one margin

# As shares of what one step on the line earns.
_BEND_COST = 0.3
_STRAY_COST = 0.04  # for each pixel, so that a neighbouring streak does not draw it away


class _End(NamedTuple):
    place: int
    depth: float


def without_streaks(levels: Levels, light: Levels) -> Levels:
    mended = levels.copy()
    _take_out_upright(mended, light)
    _take_out_upright(mended.T, light.T)
    return mended


def _take_out_upright(levels: Levels, light: Levels) -> None:
    tops = _ends(darkness_of(levels[_MARGIN], light[_MARGIN]))
    bottoms = _ends(darkness_of(levels[::-1][_MARGIN], light[::-1][_MARGIN]))
    for top in tops:
        near = [bottom for bottom in bottoms if abs(bottom.place - top.place) <= _STEEPEST * len(levels)]
        for bottom in sorted(near, key=lambda end: abs(end.place - top.place)):
            course = _course(levels, light, top, bottom)
            if course is not None:
                _take_out(levels, light, course)
                break
    # What is left ends on the page: dirt comes off a feeder's glass, or settles on it, while the page goes through.
    for turned, its_light, ends in ((levels, light, tops), (levels[::-1], light[::-1], bottoms)):
        for end in ends:
            course = _course_from(turned, its_light, end)
            if course is not None:
                _take_out(turned, its_light, course)


def _ends(margin: Darkness) -> list[_End]:
    """Where thin lines cross a margin, the darkest first."""
    upper, lower = (_ridges(half.mean(axis=0)) for half in np.array_split(margin, 2))
    depths = np.minimum(upper, _widened(lower))  # a speck is in one half only
    is_an_end = (depths > _FAINTEST) & (depths >= _widened(_widened(depths)))
    places = [place for place in np.flatnonzero(is_an_end) if _EDGE < place < len(depths) - _EDGE]
    ends = [_End(place=int(place), depth=float(depths[place])) for place in places]
    return sorted(ends, key=lambda end: -end.depth)[:_MOST_ENDS]


def _ridges(darkness: Darkness) -> Darkness:
    """By how much each pixel is darker than the paper on both sides of it."""
    sides = [np.roll(darkness, shift, axis=-1) for shift in (-_HALF_WIDTH, _HALF_WIDTH)]
    return darkness - np.maximum(*sides)


def _widened(darkness: Darkness) -> Darkness:
    return np.asarray(np.max([np.roll(darkness, shift, axis=-1) for shift in (-1, 0, 1)], axis=0))


def _along(course: NDArray[np.intp], reach: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The index of the pixels within reach of a course, which has a column for each row."""
    return np.arange(len(course))[:, None], course[:, None] + np.arange(-reach, reach + 1)


def _course(levels: Levels, light: Levels, top: _End, bottom: _End) -> NDArray[np.intp] | None:
    """The line's column in each row, or None if no line joins these ends."""
    rows = np.arange(len(levels))
    first, last = _MARGIN.start, len(levels) - _MARGIN.start
    straight = top.place + (bottom.place - top.place) * (rows - first) / (last - first)
    corridor = _along(straight.round().astype(np.intp), _STRAY + 2)
    darkness = darkness_of(levels[corridor], light[corridor])[first:last]
    steps = darkness[: len(darkness) // _STEP * _STEP].reshape(-1, _STEP, darkness.shape[1]).mean(axis=1)

    depth = min(top.depth, bottom.depth)
    if (steps[:, _STRAY + 2] > 0.7 * depth).mean() > _COVER_IF_STRAIGHT:
        return np.asarray(straight.round().astype(np.intp))
    if (steps.max(axis=1) > depth / 3).mean() < _LEAST_COVER:
        return None
    # The middle of a wide line earns most, and print that is darker than the line earns no more.
    capped = np.minimum(steps / depth, 1)
    earnings = sliding_window_view(capped, 5, axis=1) @ np.array([0.1, 0.2, 0.4, 0.2, 0.1], np.float32)
    aside = abs(np.arange(-_STRAY, _STRAY + 1, dtype=np.float32))
    path = _best_path(earnings - _STRAY_COST * aside) + 2
    if (steps[np.arange(len(steps)), path] > depth / 3).mean() < _LEAST_COVER:
        return None
    steady = np.median(sliding_window_view(np.pad(path, 4, mode="edge"), 9), axis=1)
    smooth = sliding_window_view(np.pad(steady, 2, mode="edge"), 5).mean(axis=1)
    bend = np.interp(rows, first + _STEP * (np.arange(len(steps)) + 0.5), smooth - _STRAY - 2)
    return np.asarray((straight + bend).round().astype(np.intp))


def _course_from(levels: Levels, light: Levels, end: _End) -> NDArray[np.intp] | None:
    """The column of a straight line in each row, from the top to where it stops. None if it is short."""
    start = (_MARGIN.start + _MARGIN.stop) // 2
    rows = np.arange(_MARGIN.start, len(levels) - _MARGIN.start, _STEP // 2)
    slopes = np.arange(-_STEEPEST, _STEEPEST, 1 / len(levels))
    columns = (end.place + slopes[:, None] * (rows - start)).round().astype(np.intp)
    columns = columns.clip(_EDGE // 2, levels.shape[1] - _EDGE // 2)
    is_on_it = darkness_of(levels[rows, columns], light[rows, columns]) > end.depth / 2
    # Each gap costs what ten places on the line earn, so the best score is where the line stops.
    scores = np.where(is_on_it, 1, -10).cumsum(axis=1)
    best, last = np.unravel_index(scores.argmax(), scores.shape)
    if scores[best, last] < _SHORTEST * len(rows):
        return None
    slope = np.median(slopes[scores[:, last] == scores[best, last]])
    course = end.place + slope * (np.arange(rows[last] + _STEP // 2) - start)
    return np.asarray(course.round().astype(np.intp).clip(_EDGE // 2, levels.shape[1] - _EDGE // 2))


def _best_path(earnings: Darkness) -> NDArray[np.intp]:
    """The column in each row that earns most in all, going at most one column aside from row to row."""
    width = earnings.shape[1]
    moves = abs(np.arange(width)[:, None] - np.arange(width))
    costs = np.where(moves > 1, np.inf, _BEND_COST * moves)
    totals = [earnings[0]]
    for row in earnings[1:]:
        totals.append(row + (totals[-1] - costs).max(axis=1))
    return np.array(list(_traced_back(totals, costs))[::-1])


def _traced_back(totals: list[Darkness], costs: NDArray[np.float64]) -> Iterator[int]:
    column = int(totals[-1].argmax())
    for total in reversed(totals):
        column = int((total - costs[column]).argmax())
        yield column


def _take_out(levels: Levels, light: Levels, course: NDArray[np.intp]) -> None:
    """What the line explains becomes as light as the lighter of its two sides, so strokes that cross it stay whole."""
    strip = _along(course, _HALF_WIDTH + 2)
    darkness = darkness_of(levels[strip], light[strip])
    usual, darker = np.quantile(darkness, (0.5, 0.75), axis=0)
    if np.count_nonzero(usual > max(_HIDES_INK, usual.max() / 2)) > _WIDEST_DARK:
        return  # it may hide a whole stroke, so a person should see it
    left = right = _HALF_WIDTH + 2
    faint = max(_FAINTEST, usual[left] / 8)
    while left > 2 and usual[left - 1] > faint:
        left -= 1
    while right < len(usual) - 3 and usual[right + 1] > faint:
        right += 1
    line = slice(left - 1, right + 2)
    beside = np.minimum(darkness[:, [left - 2]], darkness[:, [right + 2]])
    is_explained = darkness[:, line] <= 1.2 * _widened(darker)[line] + 2 * _FAINTEST
    # A pale edge hides nothing, so there is no more ink under it than it shows.
    most = darkness[:, line] - np.where(usual[line] < _HIDES_INK, usual[line], 0)
    darkness[:, line] = np.where(is_explained, np.minimum(beside, most), darkness[:, line])
    levels[strip] = ((1 - darkness) * light[strip]).round().clip(0, 255)
