"""Damage for `scans.py`, written without sight of the reader: hurried hands, and twelve routes from page to file.

Lengths are in points. Between steps a page is an array of the light that it sends back, from 0 (black) to 1 (white).
"""

import io
import math

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from scipy import ndimage

import scanning

IS_LAID_ASKEW = False  # each route lays the page down in its own way
HABITS = ("spiral", "hatching", "quick cross", "retraced cross", "flicked tick", "running out of time")
REACH = 18  # from a bubble's centre to the edge of the patch that is drawn on
FINE = 8  # pixels to the point in that patch


def light_of(picture):
    return np.asarray(picture, np.float32) / 255


def picture_of(light):
    return Image.fromarray((np.clip(light, 0, 1) * 255).astype(np.uint8))


def blur(light, radius):
    return light_of(picture_of(light).filter(ImageFilter.GaussianBlur(radius)))


def clouds(shape, cell, rng):
    """Smooth noise, mostly between -2 and 2, in blotches of `cell` pixels."""
    coarse = [int(side / cell) + 2 for side in shape]
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(coarse, np.float32)
    return np.asarray(Image.fromarray(noise).resize(shape[::-1], Image.BICUBIC))


def axes(light):
    """Down and across the page, from 0 to 1."""
    down, across = (np.linspace(0, 1, side, dtype=np.float32) for side in light.shape)
    return down[:, None], across[None, :]


def bump(distance, width):
    return np.exp(-((distance / width) ** 2))


def spiral(radius, turns):
    angles = np.linspace(0, 2 * math.pi * turns, 100)
    return [radius * np.linspace(1, 0.08, 100) * np.exp(1j * angles)]


def hatching(radius, count):
    heights = np.linspace(-0.9, 0.9, count)
    return [radius * (np.sqrt(1 - heights**2) * (-1) ** np.arange(count) + 1j * heights)]


class Page(scanning.Page):
    """Paths are complex numbers around a bubble's centre. Ink adds up where they overlap."""

    def take(self, tool):
        super().take(tool)
        rng, self.is_pencil = self.rng, tool == "pencil"
        self.nib = rng.uniform(1.0, 1.7) if self.is_pencil else rng.uniform(0.8, 1.3)
        self.slant, self.size = rng.uniform(-0.25, 0.25), rng.uniform(5, 6.4)
        self.aim = complex(rng.gauss(0, 0.5), rng.gauss(0, 0.5))
        self.hurry_from, self.marks = rng.randint(8, 24), 0

    def trace(self, paths, pressure=1.0, nib=1.0):
        """The share of light that these strokes take away. Each one thins out as the hand lifts."""
        rng, side = self.rng, 2 * REACH * FINE
        clear = np.ones((side, side), np.float32)
        move = self.aim + complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) + REACH * (1 + 1j)
        turn = np.exp(1j * (self.slant + rng.gauss(0, 0.1)))
        for path in paths:
            layer = Image.new("L", (side, side))
            draw = ImageDraw.Draw(layer)
            along = np.linspace(0, 1, max(12, 2 * len(path) - 1))
            points = np.interp(along, np.linspace(0, 1, len(path)), path) * turn + move
            points += np.sin(along * rng.uniform(3, 12)) * complex(rng.gauss(0, 0.35), rng.gauss(0, 0.35))
            for start, end, late in zip(points * FINE, points[1:] * FINE, along**4, strict=False):
                width = round(self.nib * nib * FINE * (1 - 0.3 * late))
                draw.line((start.real, start.imag, end.real, end.imag), round(255 * (1 - 0.25 * late)), width)
            clear *= 1 - light_of(layer) * pressure * (1 - self.level / 255)
        tooth = clouds(clear.shape, 0.6 * FINE, rng) * (0.15 if self.is_pencil else 0.06)
        return np.clip((1 - clear) * (1 + tooth), 0, 0.8 if self.is_pencil else 0.95)

    def paths(self, how):
        rng = self.rng
        size = self.size * rng.uniform(0.85, 1.12)
        if how == "spiral":
            return spiral(size, rng.uniform(3.5, 6)) + hatching(0.7 * size, 5)
        if how == "hatching":
            return [path * (0.6 - 0.8j) for path in hatching(1.08 * size, rng.randint(9, 17))]
        if how == "flicked tick":
            tail = rng.uniform(1.1, 1.7)
            return [size * np.array([-0.7 - 0.2j, -0.2 + 0.6j, 0.4 - 0.35j, tail * (0.9 - 0.9j)])]
        strokes = []
        for way in (1 + 1j, -1 + 1j) * (rng.randint(2, 3) if how == "retraced cross" else 1):
            ends = np.array([-rng.uniform(0.7, 1), rng.uniform(0.75, 1.25)])
            strokes.append(size * ends * way * np.exp(1j * rng.gauss(0, 0.1)) + rng.gauss(0, 0.4))
        return strokes

    def mark(self, centre, how="spiral"):
        rng = self.rng
        self.marks += 1
        if how == "running out of time":
            how = ("spiral", "hatching", "quick cross")[min(2, 2 * self.marks // (self.hurry_from + 8))]
        if how == "faint":  # a first guess, never gone over
            ink = self.trace(self.paths(rng.choice(("hatching", "spiral"))))
            ink *= rng.uniform(0.27, 0.4) / ink.max()
        elif how == "erased":  # the grooves stay, and the rubber spreads the rest
            ink = self.trace(self.paths(rng.choice(("hatching", "spiral", "retraced cross"))))
            ink = ink * rng.uniform(0.1, 0.2) + blur(ink, 2.5 * FINE) * rng.uniform(0.12, 0.25)
        elif how == "crossed out":
            undo = rng.choice(([1.6 * it for it in self.paths("retraced cross")], hatching(12, 7)))
            ink = self.trace(self.paths("spiral") + undo)
        elif how == "dot":  # the pen rested here
            ink = self.trace(spiral(rng.uniform(0.5, 1), 2))
        elif how == "circled":
            angles = np.linspace(0, rng.uniform(6, 7.5), 40) + rng.uniform(0, 6)
            ink = self.trace([rng.uniform(9, 11) * np.cos(angles) + 1j * rng.uniform(8, 9.5) * np.sin(angles)])
        else:
            ink = self.trace(self.paths(how), rng.uniform(0.85, 1.05))
        box = [round((it + reach) * self.scale) for reach in (-REACH, REACH) for it in centre]
        patch = picture_of(1 - ink).resize((box[2] - box[0], box[3] - box[1]), Image.BOX)
        self.ink.paste(ImageChops.multiply(self.ink.crop(box), patch), box)

    @property
    def picture(self):
        """It carries its two layers, since a printer spoils only the print, and water only the writing."""
        picture = ImageChops.multiply(self.printed, self.ink)
        picture.info["layers"] = self.printed, self.ink
        return picture


def layers(picture):
    return [light_of(layer) for layer in picture.info["layers"]]


def bent(light, down, across):
    """Each pixel comes from so many pixels further down and across."""
    rows, columns = np.indices(light.shape, np.float32)
    return ndimage.map_coordinates(light, (rows + down, columns + across), order=1, mode="nearest")


def on_glass(light, scale, rng, shrink=(0.93, 1)):
    """Shrunk by the printer, laid askew either way up, and seen by a scanner."""
    height, width = light.shape
    turn = rng.uniform(*shrink) * rng.choice((1, -1)) * np.exp(1j * rng.uniform(-0.035, 0.035))
    middle = complex(width / 2 + rng.uniform(-9, 9) * scale, height / 2 + rng.uniform(-9, 9) * scale)
    places = [middle + turn * complex(x * width, y * height) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    picture = scanning.seen_at(picture_of(light), [(it.real, it.imag) for it in places], (width, height), 240)
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.1, 0.25) * scale))
    return light_of(scanning.with_grain(picture, rng, rng.uniform(1.5, 4)))


def on_desk(light, rng, desk):
    """Seen from a chair, so that the far edge is the shorter one."""
    height, width = (round(1.12 * side) for side in light.shape)
    lean = rng.uniform(0.01, 0.09)
    corners = [(0.05 + lean, 0.05 + lean), (0.95 - lean, 0.05 + lean), (0.95, 0.95), (0.05, 0.95)]
    corners = [((x + rng.gauss(0, 0.015)) * width, (y + rng.gauss(0, 0.012)) * height) for x, y in corners]
    return light_of(scanning.seen_at(picture_of(light), corners, (width, height), desk))


def sharpened(light, radius, amount):
    return light + amount * (light - blur(light, radius))


def compressed(light, quality):
    return light_of(Image.open(io.BytesIO(scanning.as_file(picture_of(light), quality))))


def resized(light, factor):
    size = [round(side * factor) for side in light.shape[::-1]]
    return light_of(picture_of(light).resize(size, Image.BILINEAR))


def rough_work(shape, scale, rng):
    """Lines of sums in a large hand, as a share of ink."""
    page = Image.new("L", shape[::-1])
    font = ImageFont.load_default(round(rng.uniform(16, 22) * scale))
    for top in range(100, 720, 34):
        text = "".join(rng.choices("0123456789PABx=+/(). ", k=rng.randint(12, 40)))
        ImageDraw.Draw(page).text((rng.uniform(40, 160) * scale, (top + rng.uniform(-6, 6)) * scale), text, 255, font)
    return light_of(page)


def last_of_the_toner(picture, scale, rng):
    """The print fades in bands, and the drum repeats a speck and a ghost of the page. Scanned in grey."""
    printed, ink = layers(picture)
    toner, (_, across) = 1 - printed, axes(printed)
    starved = bump(across - rng.random(), 0.15) + bump(across - rng.random(), 0.04)
    kept = 0.9 - np.minimum(starved, 1) * rng.uniform(0.3, 0.55) * (1 + 0.25 * clouds(toner.shape, scale, rng))
    lap, spot = round(214 * scale), round(rng.uniform(40, 550) * scale)
    toner = toner * kept + np.roll(toner, lap, 0) * rng.uniform(0.05, 0.14)
    for top in range(rng.randrange(lap), len(toner), lap):
        toner[top : top + round(1.5 * scale), spot : spot + round(2.5 * scale)] = 0.8
    return picture_of(on_glass((1 - toner) * ink, scale, rng))


def duplicator_on_thin_paper(picture, scale, rng):
    """Fat, blotchy print on grey recycled paper. The sums on the back show through."""
    printed, ink = layers(picture)
    spread = blur(printed, 0.45 * scale) + 0.07 * clouds(printed.shape, scale, rng)
    printed = np.clip((spread - rng.uniform(0.5, 0.6)) * 5, 0.2, 1)
    back = blur(rough_work(ink.shape, scale, rng)[:, ::-1], 0.6 * scale) * rng.uniform(0.12, 0.28)
    paper = rng.uniform(0.76, 0.88) + 0.02 * clouds(ink.shape, 2 * scale, rng)
    paper -= 0.3 * (clouds(ink.shape, scale, rng) > 3.1)
    return picture_of(on_glass(printed * ink * paper * (1 - back), scale, rng))


def office_copier_threshold(picture, scale, rng):
    """Plain black and white. Dirt on the feeder's glass draws lines down the page, black and white."""
    light = on_glass(light_of(picture), scale, rng).copy()
    for level in rng.choices((0.2, 0.5, 1), k=rng.randint(1, 4)):
        left = rng.randrange(light.shape[1])
        light[:, left : left + max(1, round(rng.uniform(0.3, 0.8) * scale))] = level
    return Image.fromarray(sharpened(light, 0.7 * scale, 0.6) > rng.uniform(0.64, 0.74))


def coloured_paper_dithered(picture, scale, rng):
    """Tinted paper tells versions apart. The copier's text and photo mode turns the tint into dots."""
    light = on_glass(light_of(picture) * rng.uniform(0.86, 0.95), scale, rng)
    return picture_of(sharpened(light, scale, 0.8) * 1.04 - 0.04).convert("1")


def worn_feeder(picture, scale, rng):
    """A torn-off staple leaves a folded corner. The page catches, slips and swings on its way through."""
    light = light_of(picture)
    down, across = axes(light)
    corner = (across * 595 + down * 842) / rng.uniform(50, 105)
    light = np.where(corner < 1, 0.88, light) * (1 - 0.5 * bump(corner - 1, 0.02))
    slip = rng.uniform(1, 3) * np.tanh((down - rng.uniform(0.2, 0.7)) / 0.03)
    swing = rng.uniform(-10, 10) * down**2
    light = bent(light, (slip + swing * (across - 0.5)) * scale, swing * scale)
    return picture_of(on_glass(light * (0.95 + 0.015 * clouds((len(light), 1), 6 * scale, rng)), scale, rng))


def stapled_on_a_flatbed(picture, scale, rng):
    """Still stapled, under an open lid: one edge lifts off the glass, and goes dark, soft and narrow."""
    light = light_of(picture)
    _, across = axes(light)
    lift = np.exp(-across / rng.uniform(0.08, 0.18))
    light = light + lift * (blur(light, rng.uniform(0.7, 1.3) * scale) - light)
    light = bent(light * (1 - rng.uniform(0.35, 0.65) * lift), 0, -lift * rng.uniform(5, 14) * scale)
    return picture_of(on_glass(light, scale, rng) ** rng.uniform(0.8, 1.4))


def folded_then_messaged(picture, scale, rng):
    """Folded in four, photographed half flat, and sent through a chat app that allows 1600 pixels."""
    light = light_of(picture)
    down, across = axes(light)
    folds = down - rng.uniform(0.46, 0.54) + rng.uniform(-0.02, 0.02) * across, across - rng.uniform(0.47, 0.53)
    for fold in folds:
        light = light * (1 - rng.uniform(0.05, 0.18) * (fold > 0)) * (1 - rng.uniform(0.15, 0.4) * bump(fold, 0.0015))
    rise = (rng.uniform(-9, 9) * abs(folds[0]) + rng.uniform(-7, 7) * abs(folds[1])) * scale
    light = on_desk(bent(0.08 + 0.8 * light, rise, 0.4 * rise), rng, rng.randint(60, 200))
    light = sharpened(resized(light, 1600 / len(light)), 1.5, 0.7)
    return picture_of(compressed(light, rng.randint(45, 70))).rotate(rng.choice((0, 90, 270)), expand=True)


def flash_at_night(picture, scale, rng):
    """Graphite and toner shine where the flash strikes, and the corners fall into the dark."""
    light = light_of(picture)
    down, across = axes(light)
    distance = np.hypot(across - rng.uniform(0.2, 0.7), 1.4 * (down - rng.uniform(0.25, 0.6)))
    light = light + (1 - light) * rng.uniform(0.25, 0.5) * bump(distance, rng.uniform(0.15, 0.3))
    light = on_desk(light / (1 + rng.uniform(0.6, 1.5) * distance**2), rng, 25)
    return scanning.with_grain(picture_of(blur(light, 0.3 * scale)), rng, rng.uniform(3, 7))


def scanner_app(picture, scale, rng):
    """It crops a curled page and whitens it by local contrast, which hollows out fills and leaves a shadow's edge."""
    light = light_of(picture)
    down, across = axes(light)
    edge = np.hypot(across - rng.random(), down - 1) - rng.uniform(0.35, 0.7)
    light = light * (0.72 + rng.uniform(0.08, 0.18) * np.tanh(edge / rng.uniform(0.004, 0.02)))
    curl = rng.uniform(-5, 5) * scale * np.sin(math.pi * across) * (1.3 - down)
    light = on_glass(bent(light, curl, 0), scale, rng, (1, 1.03))
    light = light / (blur(light, rng.uniform(4, 9) * scale) + 0.01)
    return picture_of(sharpened((light - 0.25) / 0.68, 0.8 * scale, 0.8))


def top_of_the_pile(picture, scale, rng):
    """Photographed on the other sheets, whose codes peep out, by a shaky hand under flickering tubes."""
    printed, _ = layers(picture)
    margin = round(60 * scale)
    pile = Image.new("L", (picture.width + 2 * margin, picture.height + 2 * margin), 90)
    for _ in range(2):
        pile.paste(picture_of(printed * rng.uniform(0.85, 0.95)), [rng.randrange(2 * margin) for _ in "xy"])
    pile.paste(picture, (margin, margin))
    light = on_desk(light_of(pile.resize(picture.size, Image.BILINEAR)), rng, 90)
    shake = [max(1, round(rng.uniform(0.6, 1.4) * scale)), 1]
    light = ndimage.uniform_filter(light, rng.sample(shake, 2))
    flicker = 0.75 + rng.uniform(0.04, 0.12) * np.sin(axes(light)[0] * rng.uniform(25, 60))
    return scanning.with_grain(picture_of((0.1 + 0.9 * light) * flicker), rng, rng.uniform(2, 5))


def two_to_a_sheet_compact_pdf(picture, scale, rng):
    """Printed at A5. A compact PDF keeps what is dark as a sharp mask, and the rest as a coarse, smeared picture."""
    light = on_glass(resized(light_of(picture), 0.707), scale, rng, (0.95, 1))
    mask = light < rng.uniform(0.72, 0.8)
    behind = compressed(resized(np.where(mask, 0.95, light), 0.4), 30)
    behind = light_of(picture_of(behind).resize(light.shape[::-1], Image.BILINEAR))
    tone = blur(light * mask, 3 * scale) / (blur(mask, 3 * scale) + 0.01)
    return picture_of(np.where(mask, tone, behind))


def caught_in_the_rain(picture, scale, rng):
    """Smeared by the writing hand, then wet: the ink runs, and the paper dries wavy, with tide lines."""
    printed, ink = layers(picture)
    smear = ndimage.uniform_filter1d(1 - ink, round(22 * scale), 1, origin=round(8 * scale))
    water = clouds(ink.shape, 130 * scale, rng) + 0.06 * clouds(ink.shape, 9 * scale, rng) - rng.uniform(0.3, 0.9)
    wet = np.clip(water * 8, 0, 1)
    ink = ink + wet * (0.2 * (1 - ink) - 0.45 * (1 - blur(ink, 2 * scale)))
    stain = (1 - 0.06 * wet) * (1 - rng.uniform(0.12, 0.28) * bump(water, 0.025))
    waves = clouds(ink.shape, 55 * scale, rng)
    light = printed * ink * stain * (1 - rng.uniform(0.15, 0.35) * smear) * (0.92 + 0.03 * waves)
    return picture_of(on_glass(bent(light, 0.7 * scale * waves, 0.6 * scale * waves[::-1]), scale, rng))


FAULTS = (
    last_of_the_toner,
    duplicator_on_thin_paper,
    office_copier_threshold,
    coloured_paper_dithered,
    worn_feeder,
    stapled_on_a_flatbed,
    folded_then_messaged,
    flash_at_night,
    scanner_app,
    top_of_the_pile,
    two_to_a_sheet_compact_pdf,
    caught_in_the_rain,
)
