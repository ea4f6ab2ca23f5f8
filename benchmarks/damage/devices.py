"""Damage for `scans.py`: scanners and phones that work as they should."""

import scanning

IS_LAID_ASKEW = False  # they tilt the page themselves


def grey(picture, scale, rng):
    return scanning.scanned(picture, rng)


def black_and_white(picture, scale, rng):
    return scanning.scanned(picture, rng, bitonal=True)


def photo(picture, scale, rng):
    return scanning.photographed(picture, rng)


FAULTS = (grey, grey, black_and_white, photo)
