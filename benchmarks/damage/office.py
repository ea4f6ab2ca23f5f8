"""Damage for `scans.py`: tired printers, slipping feeders, faxes, and what phones do to a photo."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

import scanning


def slipping_feeder(picture, scale, rng):
    """The page goes through at an uneven pace, and wanders sideways."""
    down, across = np.indices(picture.size[::-1], np.float32)
    pace = np.sin(down / picture.height * rng.uniform(4, 14) + rng.uniform(0, 6))
    wander = np.sin(down / picture.height * rng.uniform(3, 7) + rng.uniform(0, 6))
    return _moved(picture, down + rng.uniform(1, 4) * scale * pace, across + rng.uniform(0, 3) * scale * wander)


def crumpled(picture, scale, rng):
    down, across = np.indices(picture.size[::-1], np.float32)
    depth = rng.uniform(1, 3) * scale
    bent = _moved(picture, down + depth * _hills(picture, 6, rng), across + depth * _hills(picture, 6, rng))
    return scanning.with_grain(bent, rng, 2, 0.85 + 0.08 * _hills(picture, 30, rng))


def low_toner(picture, scale, rng):
    """Pale bands run down the page."""
    bands = np.interp(np.arange(picture.width), np.linspace(0, picture.width, 25), [rng.random() for _ in range(25)])
    return _picture(255 - (255 - np.asarray(picture)) * (0.75 + 0.25 * bands))


def dirty_glass(picture, scale, rng):
    """Several streaks, on a grainy scan."""
    levels = np.asarray(picture, np.float32)
    for _ in range(rng.randint(2, 6)):
        left = rng.randrange(picture.width)
        levels[:, left : left + round(rng.uniform(0.4, 2) * scale)] *= rng.uniform(0.1, 0.85)
    return scanning.with_grain(_picture(levels).filter(ImageFilter.GaussianBlur(0.2 * scale)), rng, 3, 0.95)


def folded_in_four(picture, scale, rng):
    """Each crease wavers, and has a shadow on one side."""
    down, across = np.indices(picture.size[::-1], np.float32)
    light = 0.93
    for place, along in ((down, across), (across, down)):
        beyond = (place - place.max() * rng.uniform(0.3, 0.7)) / scale + np.sin(along / scale / rng.uniform(80, 200))
        shadow = rng.uniform(0, 0.15) * (beyond > 0) * np.exp(-abs(beyond) / 15)
        light = light * (1 - shadow - rng.uniform(0.1, 0.5) * np.exp(-(beyond**2) / 0.5))
    return scanning.with_grain(picture, rng, 2, light)


def faxed(picture, scale, rng):
    """In black and white, at 200 by 100 dpi."""
    size = round(picture.width / scale * 200 / 72), round(picture.height / scale * 100 / 72)
    coarse = picture.resize(size, Image.BOX).point(lambda level: 255 * (level > 170))
    return coarse.resize((size[0], 2 * size[1]), Image.NEAREST).convert("1")


def dithered_off_white(picture, scale, rng):
    """The paper itself becomes dots."""
    return scanning.with_grain(picture, rng, 2, rng.uniform(0.9, 0.98)).convert("1")


def recycled_paper(picture, scale, rng):
    return scanning.with_grain(picture, rng, rng.uniform(4, 8), 0.75 + 0.03 * _hills(picture, 200, rng))


def sent_in_a_chat(picture, scale, rng):
    photo = scanning.photographed(picture, rng)
    photo.thumbnail((1600, 1600))
    return Image.open(io.BytesIO(scanning.as_file(photo, rng.randint(35, 70))))


def scanning_app(picture, scale, rng):
    """It whitens the paper, and sharpens."""
    soft = scanning.with_grain(picture.filter(ImageFilter.GaussianBlur(0.4 * scale)), rng, 3)
    sharp = soft.filter(ImageFilter.UnsharpMask(rng.uniform(1, 4) * scale, rng.randint(80, 200), 0))
    return _picture((np.asarray(sharp, np.float32) - 30) * 1.25)


def hard_shadow(picture, scale, rng):
    """Of the phone, under a lamp."""
    shadow = Image.new("L", picture.size, 230)
    corners = [(rng.uniform(*span) * picture.width, rng.uniform(0, picture.height)) for span in ((0, 0.4), (0.6, 1))]
    ImageDraw.Draw(shadow).polygon([*corners, picture.size, (0, picture.height)], fill=rng.randint(110, 180))
    light = np.asarray(shadow.filter(ImageFilter.GaussianBlur(rng.uniform(1, 4) * scale))) / 255
    return scanning.with_grain(picture, rng, 3, light)


def _hills(picture, count, rng):
    """Smooth heights between -1 and 1."""
    heights = np.random.default_rng(rng.getrandbits(32)).uniform(-1, 1, (count, count)).astype(np.float32)
    return np.asarray(Image.fromarray(heights).resize(picture.size, Image.BICUBIC))


def _moved(picture, down, across):
    return Image.fromarray(ndimage.map_coordinates(np.asarray(picture), (down, across), order=1, cval=255))


def _picture(levels):
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


FAULTS = (
    slipping_feeder,
    crumpled,
    low_toner,
    dirty_glass,
    folded_in_four,
    faxed,
    dithered_off_white,
    recycled_paper,
    sent_in_a_chat,
    scanning_app,
    hard_shadow,
)
