"""Damage and habits of marking for `scans.py`, written without sight of the recogniser.

The strengths are those that an instructor would hand in: a person can read every clear mark.
"""

import io
import math

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

import scanning

HABITS = ("spiral", "shading", "quick cross", "long tick", "loops")
IS_LAID_ASKEW = False  # each fault lays the page down itself
FINE = 8  # pixels to the point, at which a stroke is drawn
SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


class Page(scanning.Page):
    """Marks made of strokes, whose pressure varies. Pencil catches on the paper's grain."""

    def take(self, tool):
        rng = self.rng
        if tool == "pencil":
            self.level, self.width, self.tooth = rng.randint(65, 115), rng.uniform(1.2, 2.0), 0.16
        elif rng.random() < 0.7:  # a ballpoint, black or blue
            self.level, self.width, self.tooth = rng.randint(35, 90), rng.uniform(0.9, 1.3), 0.07
        else:  # gel or felt
            self.level, self.width, self.tooth = rng.randint(15, 45), rng.uniform(1.3, 2.0), 0.02
        self.slant, self.size = rng.uniform(0.5, 1.2), rng.uniform(0.9, 1.1)

    def trace(self, centre, points, lift=0.15):
        """One stroke through complex points about a centre. It loses `lift` of its pressure by the end."""
        reach = max(max(abs(it.real), abs(it.imag)) for it in points) + 2
        left, top = (int((it - reach) * self.scale) for it in centre)
        side = math.ceil(2 * reach * self.scale) + 1
        origin = complex(*centre) - complex(left, top) / self.scale
        places = [((origin + it).real * FINE, (origin + it).imag * FINE) for it in points]
        tile = Image.new("L", (round(side / self.scale * FINE),) * 2)
        draw, pressure = ImageDraw.Draw(tile), self.rng.uniform(0.88, 1)
        for step in range(len(places) - 1):
            force = pressure * (1 - lift * (step / len(places)) ** 2)
            draw.line(places[step : step + 2], fill=round((255 - self.level) * force), width=round(self.width * FINE))
        ink = np.asarray(tile.resize((side, side), Image.BOX))
        ink = ink * np.random.default_rng(self.rng.getrandbits(32)).normal(1, self.tooth, ink.shape)
        box = (left, top, left + side, top + side)
        self.ink.paste(ImageChops.multiply(self.ink.crop(box), as_picture(255 - ink)), box)

    def mark(self, centre, how="fill"):
        if how not in HABITS:
            super().mark(centre, how)
            return
        rng = self.rng
        centre = [it + rng.uniform(-1, 1) for it in centre]
        size = self.size * rng.uniform(0.9, 1.1)
        if how == "spiral":  # round the rim and inwards, with some paper left between the turns
            start, turns = rng.uniform(0, 6), rng.uniform(4, 6)
            radii = [size * 5.5 * (1 - step / 72) + rng.uniform(-0.3, 0.3) for step in range(70)]
            self.trace(centre, [it * turn(start + step / 70 * turns * math.tau) for step, it in enumerate(radii)])
        elif how == "shading":  # to and fro, at the hand's slant
            slant = turn(-self.slant + rng.uniform(-0.15, 0.15))
            heights = np.linspace(-5, 5, rng.randint(11, 18))
            zigzag = [
                complex((-1) ** step * (math.sqrt(32 - it * it) + rng.uniform(-0.8, 0.9)), it)
                for step, it in enumerate(heights)
            ]
            self.trace(centre, [size * slant * it for it in zigzag])
        elif how == "quick cross":  # bowed strokes of unequal length, which leave the bubble
            for angle in (math.pi / 4, 3 * math.pi / 4):
                way = size * turn(angle + rng.uniform(-0.2, 0.2))
                self.trace(centre, bowed(-way * rng.uniform(5, 8), way * rng.uniform(6, 10), rng), 0.3)
        elif how == "long tick":  # its tail flies off and fades
            foot = complex(-1, 3) * size
            tail = foot + size * rng.uniform(11, 16) * turn(-rng.uniform(0.8, 1.1))
            self.trace(centre, bowed(complex(-4.5, -1) * size, foot, rng) + bowed(foot, tail, rng), 0.4)
        else:  # loose loops
            steps = range(rng.randint(45, 70))
            loops = [(3.2 + math.sin(it / 3.1)) * turn(it / 2) + 1.6 * turn(it / 9) for it in steps]
            way = size * turn(rng.uniform(0, 6))
            self.trace(centre, [way * it for it in loops])


def turn(angle):
    return complex(math.cos(angle), math.sin(angle))


def bowed(start, end, rng):
    bow = rng.uniform(-0.25, 0.25) * 1j
    return [start + (end - start) * (it + bow * it * (1 - it)) for it in np.linspace(0, 1, 8)]


def as_picture(levels):
    return Image.fromarray(np.clip(levels, 0, 255).astype(np.uint8))


def grainy(picture, rng, grain):
    """Sensor noise, from one repeated tile."""
    tile = np.random.default_rng(rng.getrandbits(32)).normal(128, grain, (331, 331)).round().astype(np.uint8)
    noise = np.tile(tile, (picture.height // 331 + 1, picture.width // 331 + 1))[: picture.height, : picture.width]
    return ImageChops.add(picture, Image.fromarray(noise), offset=-128)


def toned(picture, black, white, gamma=1.0):
    return picture.point([min(255, round(black + (white - black) * (it / 255) ** gamma)) for it in range(256)])


def lit(picture, light):
    """`light` gives the brightness, up to 1, from the places across and down, which run from 0 to 1."""
    down, across = np.mgrid[0:1:280j, 0:1:200j]
    return ImageChops.multiply(picture, as_picture(255 * light(across, down)).resize(picture.size, Image.BILINEAR))


def saved(picture, quality):
    return Image.open(io.BytesIO(scanning.as_file(picture, quality)))


def laid(picture, scale, rng, *, tilt=1.0, shift=6, shrink=1.0, lid=255):
    """On a scanner's glass, tilted by up to `tilt` degrees and shifted by up to `shift` points."""
    width, height = picture.size
    way = shrink * turn(math.radians(rng.uniform(-tilt, tilt)))
    middle = complex(width, height) / 2 + scale * complex(rng.uniform(-shift, shift), rng.uniform(-shift, shift))
    start = complex(width, height) / 2 - middle / way
    back = 1 / way
    matrix = (back.real, -back.imag, start.real, back.imag, back.real, start.imag)
    picture = picture.transform(picture.size, Image.AFFINE, matrix, Image.BILINEAR, fillcolor=lid)
    return picture.filter(ImageFilter.BoxBlur(rng.uniform(0.05, 0.15) * scale))


def bent(picture, offset):
    """`offset` gives the displacement in pixels, from a place across and down."""
    width, height = picture.size
    xs, ys = ([round(side * it / count) for it in range(count + 1)] for side, count in ((width, 12), (height, 48)))
    mesh = []
    for row in range(48):
        for column in range(12):
            left, right, top, bottom = *xs[column : column + 2], *ys[row : row + 2]
            corners = ((left, top), (left, bottom), (right, bottom), (right, top))
            quad = [np.add((x, y), offset(x / width, y / height)) for x, y in corners]
            mesh.append(((left, top, right, bottom), np.ravel(quad).tolist()))
    return picture.transform(picture.size, Image.MESH, mesh, Image.BILINEAR, fillcolor=255)


def on_desk(picture, rng, long_side):
    """A phone's 3:4 frame. The far edge of the page is narrower."""
    size = (long_side * 3 // 4, long_side)
    picture = picture.reduce(max(1, round(picture.height / long_side)))
    far = rng.uniform(0.02, 0.09)
    corners = ((0.09 + far, 0.07 + far / 2), (0.91 - far, 0.07 + far / 2), (0.93, 0.94), (0.07, 0.94))
    corners = [((x + rng.uniform(-0.03, 0.03)) * size[0], (y + rng.uniform(-0.02, 0.02)) * size[1]) for x, y in corners]
    return scanning.seen_at(toned(picture, 25, 240), corners, size, rng.randint(50, 200)), corners


def grey_feeder(picture, scale, rng):
    """An office copier's defaults: whitened paper and sharpened edges, on a page that may be upside down."""
    picture = grainy(toned(laid(picture, scale, rng, tilt=1.5), 15, 268, 1.15), rng, 2)
    return picture.filter(ImageFilter.UnsharpMask(0.5 * scale, 110, 3)).rotate(rng.choice((0, 180)))


def shrunk_and_crooked(picture, scale, rng):
    """Printed to fit the page, and dropped on a flatbed whose grey lid shows."""
    margin = rng.uniform(0.02, 0.06)
    picture = ImageOps.expand(picture, (round(picture.width * margin), round(picture.height * margin)), 255)
    shrink = 1 / (1 + 2 * margin)
    picture = picture.resize([round(side * shrink) for side in picture.size], Image.BILINEAR)
    picture = laid(toned(picture, 30, 238), scale, rng, tilt=4, shift=16, lid=rng.randint(60, 200))
    return grainy(picture, rng, 3).rotate(rng.choice((0, 180)))


def black_and_white(picture, scale, rng):
    """A copier's text mode, with specks of dust."""
    picture = grainy(laid(picture, scale, rng, tilt=1.5), rng, 6)
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.randint(20, 120)):
        x, y, size = rng.uniform(0, picture.width), rng.uniform(0, picture.height), rng.uniform(0.2, 0.8) * scale
        draw.ellipse((x, y, x + size, y + size), fill=0)
    threshold = rng.randint(155, 185)
    return picture.point(lambda it: 255 * (it > threshold), "1").rotate(rng.choice((0, 180)))


def dithered(picture, scale, rng):
    """A copier's black and white for text with photos, which turns grey into dots."""
    return toned(laid(picture, scale, rng), 0, rng.randint(254, 275), 1.3).convert("1")


def worn_feeder(picture, scale, rng):
    """The rollers slip and drag the page sideways, and dirt on the glass draws lines down it."""
    slip, drag, at = rng.uniform(-2.5, 2.5) * scale, rng.uniform(-4, 4) * scale, rng.uniform(0.2, 0.9)
    picture = bent(picture, lambda x, y: (drag * y**3, slip * math.tanh((y - at) * 15) / 2))
    picture = laid(picture, scale, rng)
    streaks = Image.new("L", (picture.width, 1), 248)
    for _ in range(rng.randint(1, 3)):
        x = rng.randrange(picture.width)
        streaks.paste(rng.randint(110, 210), (x, 0, x + max(1, round(rng.uniform(0.3, 0.9) * scale)), 1))
    return grainy(ImageChops.multiply(picture, streaks.resize(picture.size, Image.NEAREST)), rng, 3)


def show_through(picture, scale, rng):
    """Thin recycled paper, with working on its back."""
    back = Image.new("L", (595, 842), 255)
    draw, font, level = ImageDraw.Draw(back), ImageFont.load_default(17), rng.randint(212, 240)
    for y in range(70, 760, 27):
        line = "   ".join(f"P({rng.choice('ABDH')}|E) = {rng.randint(1, 40)}/{rng.randint(41, 99)}" for _ in range(3))
        draw.text((rng.uniform(40, 170), y), line, fill=level, font=font)
    back = ImageOps.mirror(back).filter(ImageFilter.GaussianBlur(0.6))
    picture = ImageChops.multiply(picture, back.resize(picture.size, Image.BILINEAR))
    return grainy(toned(laid(picture, scale, rng), 25, rng.randint(215, 240)), rng, 4)


def filed_and_folded(picture, scale, rng):
    """Punched, stapled, dog-eared and folded in two."""
    picture = picture.copy()
    draw = ImageDraw.Draw(picture)
    for y in rng.choice(((307, 534), (81, 307, 534, 761))):
        draw.ellipse([it * scale for it in (25.5, y - 8.5, 42.5, y + 8.5)], fill=40)
    x, y = rng.uniform(15, 45), rng.uniform(45, 70)
    draw.line([it * scale for it in (x, y, x + 24, y - 24)], fill=60, width=round(1.6 * scale))
    ear, right = rng.uniform(40, 110) * scale, picture.width
    draw.polygon(((right - ear, 0), (right, 0), (right, ear)), fill=90)
    draw.polygon(((right - ear, 0), (right - ear, ear), (right, ear)), fill=240, outline=150)
    fold, slope, depth = rng.uniform(0.47, 0.53), rng.uniform(-0.01, 0.01), rng.uniform(0.15, 0.35)

    def light(x, y):
        below = y - fold - slope * x
        return 0.97 - depth * np.exp(-((below / 0.002) ** 2)) - 0.1 * (below > 0) * np.exp(-abs(below) * 25)

    return grainy(laid(lit(picture, light), scale, rng, tilt=2, lid=90), rng, 3)


def tired_printer(picture, scale, rng):
    """Toner runs low in a band down the page, and the drum repeats a spot."""
    middle, depth = rng.choice((0.11, 0.45, 0.89)) + rng.uniform(-0.02, 0.02), rng.uniform(0.3, 0.55)
    ink = lit(ImageOps.invert(picture), lambda x, y: 1 - depth * np.exp(-(((x - middle) / 0.04) ** 2)))
    picture = ImageOps.invert(ink)
    draw, x, size = ImageDraw.Draw(picture), rng.uniform(30, 560), rng.uniform(0.8, 2)
    for y in range(rng.randrange(213), 842, 213):
        draw.ellipse([it * scale for it in (x, y, x + size, y + size)], fill=50)
    picture = lit(picture, lambda x, y: 0.94 + 0.025 * np.sin(y * 170))
    return grainy(laid(picture, scale, rng, shrink=0.96), rng, 4)


def phone_with_shadow(picture, scale, rng):
    """The phone and its arm shade the page, and a thumb holds the margin."""
    picture, corners = on_desk(picture, rng, rng.choice((2000, 2400)))
    x, y = np.add(corners[0], np.subtract(corners[3], corners[0]) * rng.uniform(0.3, 0.8))
    unit = picture.height / 1000
    ImageDraw.Draw(picture).rounded_rectangle((-99, y - 28 * unit, x + 35 * unit, y + 28 * unit), 28 * unit, fill=135)
    across, down, depth = rng.uniform(0.3, 0.7), rng.uniform(0.4, 0.7), rng.uniform(0.3, 0.55)
    soft, slant = rng.uniform(0.006, 0.03), rng.uniform(-0.4, 0.4)

    def light(x, y):
        inside = np.minimum(0.17 - abs(x - across - slant * (y - down)), y - down)
        return (0.95 - 0.4 * ((x - 0.5) ** 2 + (y - 0.5) ** 2)) * (1 - depth * (1 + np.tanh(inside / soft)) / 2)

    picture = grainy(lit(picture, light).filter(ImageFilter.BoxBlur(rng.uniform(0.5, 1))), rng, 4)
    return picture.rotate(rng.choice((0, 90, 270)), expand=True)


def sent_by_messenger(picture, scale, rng):
    """A dim photo by a slightly shaky hand, sharpened by the phone, then shrunk and compressed again."""
    picture, _ = on_desk(picture, rng, 2000)
    picture = Image.blend(picture, ImageChops.offset(picture, rng.randint(-2, 2), rng.randint(0, 2)), 0.5)
    side = rng.uniform(-0.25, 0.25)
    picture = grainy(lit(picture, lambda x, y: 0.72 + side * (x - 0.5) - 0.1 * y), rng, 5)
    picture = saved(picture.filter(ImageFilter.UnsharpMask(2, 80, 2)), 85)
    return saved(picture.resize((1200, 1600), Image.BILINEAR), rng.randint(55, 75))


def curled_photo(picture, scale, rng):
    """The page does not lie flat, and a lamp's glare lightens the ink on part of it."""
    arch, curl = rng.uniform(-4, 4) * scale, rng.uniform(0, 6) * scale
    picture = bent(picture, lambda x, y: (arch * math.sin(math.pi * y), curl * y**3 * (2 * x - 1) ** 2))
    across, down, glare = rng.random(), rng.random(), rng.uniform(0.1, 0.3)
    ink = lit(ImageOps.invert(picture), lambda x, y: 1 - glare * np.exp(-((x - across) ** 2 + (y - down) ** 2) * 12))
    picture, _ = on_desk(ImageOps.invert(ink), rng, 2200)
    picture = lit(picture, lambda x, y: 0.85 + 0.1 * np.cos(4 * (y - down)))
    return grainy(picture.filter(ImageFilter.BoxBlur(0.7)), rng, 3)


def scanning_app(picture, scale, rng):
    """An app crops the photo, not quite at its corners, divides out the light and hardens the contrast."""
    picture = picture.resize((1400, 1980), Image.BILINEAR)
    corners = [(1400 * (x + rng.uniform(-0.02, 0.02)), 1980 * (y + rng.uniform(-0.015, 0.015))) for x, y in SQUARE]
    picture = grainy(toned(scanning.seen_at(picture, corners, picture.size, 60), 30, 215), rng, 3)
    paper = picture.reduce(10).filter(ImageFilter.GaussianBlur(2)).resize(picture.size, Image.BILINEAR)
    picture = as_picture((np.asarray(picture, np.float32) / np.asarray(paper) - 0.25) * rng.uniform(360, 400))
    return saved(picture.filter(ImageFilter.UnsharpMask(1.5, 120, 2)), 70)


FAULTS = (
    grey_feeder,
    shrunk_and_crooked,
    black_and_white,
    dithered,
    worn_feeder,
    show_through,
    filed_and_folded,
    tired_printer,
    phone_with_shadow,
    sent_by_messenger,
    curled_photo,
    scanning_app,
)
