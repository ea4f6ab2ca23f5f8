"""Damage for `scans.py`: shaky hands, worn paper and faulty machines."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

import scanning

HABITS = ("spiral", "hatching", "shaky cross", "long tick", "off-centre fill")


class Page(scanning.Page):
    """Strokes tremble, and a pencil catches only the top of the paper's grain."""

    def take(self, tool):
        super().take(tool)
        self.is_pencil = tool == "pencil"
        self.width = self.rng.uniform(1.1, 1.8) if self.is_pencil else self.rng.uniform(0.8, 1.5)

    def mark(self, centre, how="fill"):
        rng = self.rng
        x, y = (it + rng.gauss(0, 0.6) for it in centre)
        if how == "spiral":
            self._shaky([(x + turn / 8 * math.cos(turn / 2), y + turn / 8 * math.sin(turn / 2)) for turn in range(44)])
        elif how == "hatching":
            for across in (-3.6, -1.8, 0, 1.8, 3.6):
                self._shaky([(x + across - 1.5, y + 4.5), (x + across + 1.5, y - 4.5)])
        elif how == "shaky cross":
            tilt = rng.uniform(0.6, 1.0)
            for angle in (tilt, tilt + rng.uniform(1.3, 1.8)):
                steps = np.linspace(-rng.uniform(5, 9), rng.uniform(5, 9), 6)
                self._shaky([(x + step * math.cos(angle), y + step * math.sin(angle)) for step in steps])
        elif how == "long tick":
            self._shaky([(x - 4, y - 2), (x - 1.5, y + 2.5), (x + 2, y - 2), (x + rng.uniform(6, 10), y - 10)])
        elif how == "off-centre fill":
            self.disc(x + rng.uniform(-1.5, 1.5), y + rng.uniform(-1.5, 1.5), rng.uniform(4, 6), self.level)
        else:
            super().mark(centre, how)

    def _shaky(self, points):
        self.stroke([(x + self.rng.gauss(0, 0.25), y + self.rng.gauss(0, 0.25)) for x, y in points])

    @property
    def picture(self):
        ink = 255 - np.asarray(self.ink, np.float32)
        if self.is_pencil:
            ink *= _random(self.rng).uniform(0.65, 1.15, ink.shape).astype(np.float32)
        toner = (255 - np.asarray(self.printed, np.float32)) * self.rng.uniform(0.7, 1)
        return Image.fromarray((255 - np.maximum(ink, toner)).clip(0, 255).astype(np.uint8))


def curled(picture, scale, rng):
    width, height = picture.size
    depth, lean = rng.uniform(1, 5) * scale, rng.uniform(-3, 3) * scale

    def source(x, y):
        return x + lean * math.sin(math.pi * y / height), y + depth * math.sin(math.pi * x / width)

    mesh = []
    for left in range(0, width, 60):
        for top in range(0, height, 60):
            corners = ((left, top), (left, top + 60), (left + 60, top + 60), (left + 60, top))
            mesh.append(((left, top, left + 60, top + 60), [it for corner in corners for it in source(*corner)]))
    return picture.transform(picture.size, Image.MESH, mesh, Image.BILINEAR, fillcolor=255)


def stretched_and_stapled(picture, scale, rng):
    ImageDraw.Draw(picture).polygon([(0, 0), (rng.uniform(100, 170) * scale, 0), (0, 150 * scale)], fill=90)
    return picture.resize((picture.width, round(picture.height * rng.uniform(0.95, 1.05))), Image.BILINEAR)


def back_shows_through(picture, scale, rng):
    back = np.asarray(ImageOps.mirror(picture).filter(ImageFilter.GaussianBlur(scale)), np.float32)
    shown = np.asarray(picture) * (1 - rng.uniform(0.05, 0.15) * (1 - np.roll(back, round(9 * scale), 0) / 255))
    return Image.fromarray(shown.astype(np.uint8))


def streak_or_fold(picture, scale, rng):
    x, y = rng.uniform(0.1, 0.9) * picture.width, rng.uniform(0.2, 0.8) * picture.height
    line = rng.choice(([(x, 0), (x, picture.height)], [(0, y), (picture.width, y + rng.uniform(-20, 20))]))
    ImageDraw.Draw(picture).line(line, fill=rng.choice((40, 120, 200, 255)), width=round(rng.uniform(0.5, 1.5) * scale))
    return picture


def dust(picture, scale, rng):
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.randint(30, 300)):
        x, y, radius = rng.uniform(0, picture.width), rng.uniform(0, picture.height), rng.uniform(0.1, 0.5) * scale
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=rng.randint(0, 150))
    return picture


def dithered(picture, scale, rng):
    return picture.convert("1")


def shaken_with_glare(picture, scale, rng):
    levels = ndimage.uniform_filter1d(
        np.asarray(picture, np.float32), round(rng.uniform(1, 2) * scale), rng.randrange(2)
    )
    down, across = np.ogrid[0 : 1 : picture.height * 1j, 0 : 1 : picture.width * 1j]
    glare = rng.uniform(0.1, 0.35) * np.exp(-((across - rng.random()) ** 2 + (down - rng.random()) ** 2) / 0.05)
    levels *= 0.8 - 0.5 * ((across - 0.5) ** 2 + (down - 0.5) ** 2)
    return Image.fromarray((levels + glare * (255 - levels)).astype(np.uint8))


def _random(rng):
    return np.random.default_rng(rng.getrandbits(32))


FAULTS = (curled, stretched_and_stapled, back_shows_through, streak_or_fold, dust, dithered, shaken_with_glare)
