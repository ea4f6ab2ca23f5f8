"""Damage for `scans.py`: students' hands, and twelve whole routes from a filled page to a file at a university.

Lengths are in points. The strengths are guesses, from ordinary to rather bad; none was fitted to real scans.
"""

import io
import math
from itertools import pairwise, product

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import scanning

IS_LAID_ASKEW = False  # each route lays the page down itself
HABITS = ("spiral", "shading", "cross", "retraced cross", "tick", "scribble")
FINE = 6  # pixels to the point at which strokes are drawn
# The strokes of each character, as x + yj in a cell 5 wide and 10 high.
GLYPHS = {
    "0": [[3, 1 + 1j, 5j, 1 + 9j, 3 + 10j, 5 + 6j, 4.5 + 1j, 2]],
    "1": [[1 + 3j, 3, 3, 3 + 10j]],
    "2": [[2j, 2, 5 + 1j, 4 + 5j, 10j, 10j, 5 + 9.5j]],
    "3": [[1j, 3, 5 + 2j, 1.5 + 5j, 1.5 + 5j, 5 + 6j, 4 + 10j, 9j]],
    "5": [[1, 0.5 + 5j, 0.5 + 5j, 4 + 4j, 5 + 8j, 2 + 10j, 9j], [1, 5]],
    "7": [[0, 5, 5, 2 + 10j], [1.5 + 5j, 5 + 5j]],
    "/": [[4.5 - 1j, 0.5 + 11j]],
    ".": [[2 + 9.3j, 2.6 + 9.6j, 2 + 10j]],
}


def noise(size, rng, cell=1):
    """Random levels around zero, which change over about `cell` pixels."""
    shape = [math.ceil(side / max(cell, 1)) for side in size[::-1]]
    levels = np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)
    return np.asarray(Image.fromarray(levels).resize(size, Image.BILINEAR))


def levels_of(picture):
    return np.asarray(picture, np.float32)


def picture_of(levels):
    return Image.fromarray(np.clip(levels, 0, 255).astype(np.uint8))


def blurred(picture, radius):
    return picture.filter(ImageFilter.GaussianBlur(radius))


class Page(scanning.Page):
    """A page under one student's hand. Paths are complex numbers, from the place that the hand aims at."""

    def take(self, tool):
        rng = self.rng
        self.is_pencil = tool == "pencil"
        self.darkness = rng.uniform(0.6, 0.78) if self.is_pencil else rng.uniform(0.72, 0.93)
        self.width = rng.uniform(1.2, 1.9) if self.is_pencil else rng.uniform(0.9, 1.6)
        self.reach, self.slant = rng.uniform(5, 6.1), rng.uniform(-1.1, -0.3)
        self.bias = self.slip(0.4)

    def slip(self, spread):
        return complex(self.rng.gauss(0, spread), self.rng.gauss(0, spread))

    def lay(self, place, paths, darkness, *, width=None, smear=0.1):
        """Put strokes on the paper: rounded, lighter as the hand lifts, darker where they overlap, and grainy."""
        half = math.ceil((max(abs(point) for path in paths for point in path) + 5) * self.scale)
        left, top = round(place.real * self.scale) - half, round(place.imag * self.scale) - half
        size, fine_size = (2 * half,) * 2, (round(2 * half / self.scale * FINE),) * 2
        cover = np.zeros(size, np.float32)
        for path in paths:
            points = list(path)
            for _ in range(2):
                cuts = [a + (b - a) * share for a, b in pairwise(points) for share in (0.2, 0.8)]
                points = [points[0], *cuts, points[-1]]
            layer = Image.new("L", fine_size)
            draw, radius = ImageDraw.Draw(layer), (width or self.width) * FINE / 2
            points = np.array(points) * FINE + fine_size[0] * (0.5 + 0.5j)
            for step, (a, b) in enumerate(pairwise(points)):
                level = round(255 - 55 * (step / len(points)) ** 3)
                draw.line((a.real, a.imag, b.real, b.imag), level, round(2 * radius))
                draw.circle((b.real, b.imag), radius - 0.5, level)
            stroke = levels_of(blurred(layer, smear * FINE).resize(size, Image.BOX)) / 255
            cover += stroke * np.maximum(1 - 0.85 * cover, 0)
        tooth = 1 + noise(size, self.rng, 0.5 * self.scale) * (0.17 if self.is_pencil else 0.06)
        box = left, top, left + size[0], top + size[1]
        self.ink.paste(picture_of(levels_of(self.ink.crop(box)) * (1 - np.minimum(cover * tooth * darkness, 1))), box)

    def zigzag(self, radius, gap):
        turn = np.exp(1j * (self.slant + self.rng.gauss(0, 0.2)))
        heights = np.arange(-0.92 * radius, 0.95 * radius, gap)
        ends = [complex((-1) ** step * 1.15 * math.sqrt(radius**2 - y**2), y) for step, y in enumerate(heights)]
        return [end * turn + self.slip(0.3) for end in ends]

    def loop(self, first, last, turns):
        steps = round(12 * turns)
        angles = self.rng.uniform(0, math.tau) + np.linspace(0, turns * math.tau, steps)
        return [point + self.slip(0.25) for point in np.linspace(first, last, steps) * np.exp(1j * angles)]

    def cross(self, radius):
        arms = [radius * np.exp(1j * self.rng.gauss(angle, 0.12)) for angle in (0.8, 2.3)]
        return [[self.slip(0.5) - arm, self.slip(0.5), arm * self.rng.uniform(0.9, 1.3)] for arm in arms]

    def paths(self, how, radius):
        if how == "spiral":
            return [self.loop(radius, 0.3, 1.15 * radius / self.width), self.loop(1, radius - 1, 2)]
        if how == "shading":
            return [self.zigzag(radius, 0.45 * self.width), self.loop(radius, radius - 1, 1.5)]
        if how == "scribble":
            return [self.zigzag(radius, self.width * self.rng.uniform(0.7, 1.1))]
        if how == "tick":
            corner = -1 + 3.5j + self.slip(0.4)
            return [[-4 - 0.5j + self.slip(0.4), corner, corner, 2 - 2j, radius * (1.2 - 1.3j) + self.slip(0.8)]]
        return self.cross(1.25 * radius) + (self.cross(1.15 * radius) if how == "retraced cross" else [])

    def mark(self, centre, how="shading"):
        rng = self.rng
        place = complex(*centre) + self.bias + self.slip(0.5)
        radius, darkness = self.reach * rng.uniform(0.88, 1.1), self.darkness * rng.uniform(0.88, 1.06)
        if how == "faint":  # shaded with hardly any weight on the point
            self.lay(place, [self.zigzag(radius, 0.7)], rng.uniform(0.22, 0.3), width=1.5, smear=0.25)
        elif how == "erased":  # the rubber spreads a smudge, and leaves the grooves
            self.lay(place + self.slip(0.8), [self.zigzag(radius, 1)], rng.uniform(0.1, 0.18), width=4, smear=1.1)
            self.lay(place, self.paths(rng.choice(HABITS), radius), rng.uniform(0.08, 0.15), width=0.9)
        elif how == "crossed out":
            self.lay(place, self.paths("shading", radius) + self.cross(rng.uniform(11, 14)), darkness)
        elif how == "dot":  # the point rested here
            self.lay(place + self.slip(1.2), [self.loop(0.6, 0.1, 1)], darkness)
        elif how == "circled":
            self.lay(place, [self.loop(rng.uniform(8.5, 10), rng.uniform(9, 11), rng.uniform(0.95, 1.3))], darkness)
        else:
            self.lay(place, self.paths(how, radius), darkness)

    def write(self, frame, text):
        rng = self.rng
        size, lean = rng.uniform(1, 1.6), rng.uniform(-0.1, 0.35)
        place = complex(frame[0] + rng.uniform(10, 90), frame[1] + rng.uniform(11, 18))
        for character in text:
            paths = [np.array([it - 2.5 - 5j + self.slip(0.25) for it in path]) for path in GLYPHS[character]]
            self.lay(place, [size * (path - lean * path.imag) for path in paths], self.darkness, width=0.8 * self.width)
            place += size * 7.5 + self.slip(0.6)

    @property
    def picture(self):
        return ImageChops.multiply(self.printed, self.ink)


def grid(picture):
    """Each pixel's place across and down, from 0 to 1."""
    across, down = (np.linspace(0, 1, side, dtype=np.float32) for side in picture.size)
    return across[None, :], down[:, None]


def on_paper(picture, scale, rng, white=(236, 250), light=1):
    """Toner is not quite black, and paper is cloudy and not quite white."""
    paper = rng.uniform(*white) + noise(picture.size, rng, 3 * scale) * rng.uniform(1, 2.5)
    return picture_of((0.08 + levels_of(picture) * (0.92 / 255)) * paper * light)


def bent(picture, rng, across, down):
    """Paper that does not lie flat or run evenly: its parts move smoothly by about so many pixels."""
    xs, ys = (np.linspace(0, side, 17).round().astype(int).tolist() for side in picture.size)
    dx, dy = noise((17, 17), rng, 6) * across, noise((17, 17), rng, 5) * down
    mesh = []
    for i, j in product(range(16), repeat=2):
        corners = (i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)
        quad = [value for a, b in corners for value in (xs[a] + dx[b, a], ys[b] + dy[b, a])]
        mesh.append(((xs[i], ys[j], xs[i + 1], ys[j + 1]), quad))
    return picture.transform(picture.size, Image.MESH, mesh, Image.BILINEAR, fillcolor=picture.getpixel((5, 5)))


def through_scanner(picture, scale, rng, lid=245):
    """Perhaps fitted to the printer's margins, laid askew either way up, and seen by a soft, noisy sensor."""
    middle = complex(*picture.size) / 2
    turn = rng.choice((1, 0.97, 0.94)) * rng.choice((1, 1, -1)) * np.exp(1j * rng.uniform(-0.025, 0.025))
    shift = complex(rng.uniform(-8, 8), rng.uniform(-8, 8)) * scale
    corners = [middle + shift + turn * it for it in (-middle, middle.conjugate(), middle, -middle.conjugate())]
    picture = scanning.seen_at(picture, [(it.real, it.imag) for it in corners], picture.size, lid)
    return scanning.with_grain(blurred(picture, rng.uniform(0.1, 0.25) * scale), rng, rng.uniform(1, 3))


def through_camera(picture, scale, rng, shade=(0.15, 0.45)):
    """Curled on a desk, seen by a tilted pinhole, with dim corners and the shadow of the phone."""
    picture = bent(picture, rng, *[rng.uniform(0.5, 1.8) * scale] * 2)
    middle, turn = complex(*picture.size) / 2, np.exp(1j * rng.uniform(-0.06, 0.06))
    pitch, yaw = rng.uniform(-0.03, 0.11), rng.uniform(-0.04, 0.04)
    corners = []
    for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        seen = middle + 0.8 * turn * complex(x * middle.real, y * middle.imag) / (1 - pitch * y - yaw * x)
        corners.append((seen.real, seen.imag))
    picture = scanning.seen_at(picture, corners, picture.size, rng.randint(50, 170))
    x, y = grid(picture)
    distance = np.hypot(x - rng.random(), 0.7 * (y - rng.uniform(0.7, 1.1))) - rng.uniform(0.15, 0.35)
    light = 1 - rng.uniform(*shade) * (1 - np.tanh(distance / rng.uniform(0.01, 0.07))) / 2
    light *= rng.uniform(0.8, 0.95) * (1 - rng.uniform(0.2, 0.5) * ((x - 0.5) ** 2 + (y - 0.5) ** 2))
    return scanning.with_grain(blurred(picture, rng.uniform(0.15, 0.3) * scale), rng, rng.uniform(2, 4), light)


def sharpened(picture, scale, rng):
    return picture.filter(ImageFilter.UnsharpMask(rng.uniform(0.5, 1) * scale, rng.randint(50, 130), 3))


def auto_exposed(picture, rng):
    """Automatic background removal: the paper's level, less a margin, becomes white."""
    white = np.median(np.asarray(picture)[::8, ::8]) - rng.uniform(4, 14)
    return picture_of(255 * (levels_of(picture) / white) ** rng.uniform(0.9, 1.3))


def compressed(picture, quality):
    return Image.open(io.BytesIO(scanning.as_file(picture, quality)))


def dusty_feeder(picture, scale, rng):
    """The rollers slip, and dust on the strip of glass draws lines down the page."""
    picture = through_scanner(bent(on_paper(picture, scale, rng), rng, 0.4 * scale, 1.3 * scale), scale, rng)
    x, _ = grid(picture)
    gain = 1 + 0.008 * noise((picture.width, 1), rng, 2)
    for _ in range(rng.randint(1, 4)):
        gain *= 1 - rng.uniform(0.15, 0.55) * np.exp(-(((x - rng.random()) * 595 / rng.uniform(0.3, 0.8)) ** 2))
    return sharpened(picture_of(levels_of(picture) * gain), scale, rng)


def copier_text_mode(picture, scale, rng):
    """Sharpened and cut into black and white, with an ordered dither for the middle greys alone."""
    picture = sharpened(through_scanner(on_paper(picture, scale, rng), scale, rng), scale, rng)
    dither = np.pad([[-0.18, 0.06], [0.18, -0.06]], ((0, picture.height - 2), (0, picture.width - 2)), "wrap")
    threshold = np.median(np.asarray(picture)[::8, ::8]) * (rng.uniform(0.64, 0.68) + dither)
    return Image.fromarray(np.asarray(picture) > threshold)


def copier_photo_mode(picture, scale, rng):
    """Black and white by error diffusion: greys become dots."""
    picture = through_scanner(on_paper(picture, scale, rng), scale, rng)
    return sharpened(auto_exposed(picture, rng), scale, rng).convert("1")


def compact_pdf(picture, scale, rng):
    """The copier keeps a sharp mask of what is dark, and coarse JPEGs for its tone and for all the rest."""
    picture = auto_exposed(through_scanner(on_paper(picture, scale, rng), scale, rng), rng)
    is_text = np.asarray(picture) < rng.uniform(125, 160)
    layers = []
    for part, factor in ((is_text, 6), (~is_text, rng.choice((2, 3)))):
        weight = levels_of(Image.fromarray(part.astype(np.float32)).reduce(factor))
        total = levels_of(Image.fromarray(levels_of(picture) * part).reduce(factor))
        layer = picture_of((total + 1) / (weight + 0.01))
        layers.append(compressed(layer, rng.randint(30, 55)).resize(picture.size, Image.BILINEAR))
    return Image.composite(*layers, Image.fromarray(is_text))


def tired_laser_printer(picture, scale, rng):
    """Toner runs low in a band, and a scarred drum prints the same specks at every turn."""
    x, _ = grid(picture)
    band = rng.uniform(0.2, 0.5) * np.exp(-(((x - rng.random()) / rng.uniform(0.05, 0.2)) ** 2))
    is_toner = np.asarray(picture) < 12  # blacker than nearly all handwriting
    picture = picture_of(levels_of(picture) + 255 * is_toner * band * (1 + 0.4 * noise(picture.size, rng, scale / 2)))
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.randint(2, 8)):
        across, radius = rng.uniform(0, picture.width), rng.uniform(0.3, 0.8) * scale
        for down in np.arange(rng.uniform(0, 214), 842, 214):
            draw.circle((across, down * scale), radius, rng.randint(30, 120))
    return through_scanner(on_paper(picture, scale, rng), scale, rng)


def thin_recycled_paper(picture, scale, rng):
    """Grey and flecked, with another sheet's print showing through from the back."""
    back = ImageChops.offset(picture.transpose(Image.FLIP_LEFT_RIGHT), 0, round(rng.uniform(-12, 12) * scale))
    light = 1 - rng.uniform(0.06, 0.15) * (1 - levels_of(blurred(back, 0.7 * scale)) / 255)
    light *= 1 - np.clip(noise(picture.size, rng, 0.8 * scale) - 2.6, 0, 0.4)
    return through_scanner(on_paper(picture, scale, rng, (205, 230), light), scale, rng, rng.choice((40, 245)))


def stapled_on_flatbed(picture, scale, rng):
    """The pages folded behind lift one corner off the glass, where it goes dark and out of focus."""
    x, y = grid(picture)
    lift = np.exp(-(x + 1.4 * y) / rng.uniform(0.15, 0.35))
    picture = Image.composite(blurred(picture, rng.uniform(0.5, 1) * scale), picture, picture_of(255 * lift))
    picture = on_paper(picture, scale, rng, light=1 - rng.uniform(0.25, 0.55) * lift)
    left, top = rng.uniform(10, 28), rng.uniform(32, 48)
    ImageDraw.Draw(picture).line([it * scale for it in (left, top, left + 24, top - 24)], 60, round(1.5 * scale))
    return through_scanner(picture, scale, rng, rng.randint(30, 200))


def folded_in_a_bag(picture, scale, rng):
    """Folded in four, rumpled and rubbed so that the writing smears, then smoothed out and scanned."""
    rubbed = ImageChops.offset(blurred(picture, 2 * scale), round(2 * scale), round(scale))
    light = 1 - rng.uniform(0.05, 0.18) * (1 - levels_of(rubbed) / 255) + 0.02 * noise(picture.size, rng, 30 * scale)
    x, y = grid(picture)
    for along, other, length in ((x, y, 595), (y, x, 842)):
        away = (along - rng.uniform(0.46, 0.54) + rng.uniform(-0.02, 0.02) * other) * length
        light *= 1 - rng.uniform(0.1, 0.35) * np.exp(-np.abs(away) / 0.8)
        light *= 1 - rng.uniform(0.03, 0.1) * np.sign(away) * np.exp(-np.abs(away) / 14)
    return through_scanner(bent(on_paper(picture, scale, rng, light=light), rng, scale, scale), scale, rng)


def scan_of_a_photocopy(picture, scale, rng):
    """The office keeps the original. Its copy has more contrast, a halftone screen and stray toner."""
    picture = auto_exposed(through_scanner(on_paper(picture, scale, rng), scale, rng), rng)
    x, y = grid(picture)
    screen = np.cos((x * 595 + y * 842) * 4.6) * np.cos((x * 595 - y * 842) * 4.6)
    toner = np.clip((1 - levels_of(picture) / 255) * rng.uniform(1.05, 1.3), 0, 1)
    toner += 1.6 * screen * toner * (1 - toner) + 0.6 * (noise(picture.size, rng) > 3.5)
    return scanning.with_grain(blurred(on_paper(picture_of(255 * (1 - toner)), scale, rng), 0.25 * scale), rng, 2)


def phone_under_strip_lights(picture, scale, rng):
    """Ink and toner shine in a patch, and the lamps' flicker leaves bands."""
    x, y = grid(picture)
    shine = rng.uniform(0.1, 0.3) * np.exp(-((x - rng.random()) ** 2 + (y - rng.random()) ** 2) / 0.08)
    picture = picture_of(255 - (255 - levels_of(picture)) * (1 - shine))
    picture = through_camera(on_paper(picture, scale, rng), scale, rng)
    bands = 1 + rng.uniform(0.02, 0.07) * np.sin(y * rng.uniform(20, 45))
    return sharpened(picture_of(levels_of(picture) * bands), scale, rng).rotate(rng.choice((0, 90, 270)), expand=True)


def scanning_app(picture, scale, rng):
    """A photo divided by its own local brightness, which whitens shadows but for their edges."""
    picture = through_camera(on_paper(picture, scale, rng), scale, rng, (0.25, 0.5))
    small = picture.reduce(round(4 * scale)).filter(ImageFilter.MaxFilter(3))
    paper = blurred(small, rng.uniform(1, 3)).resize(picture.size, Image.BILINEAR)
    picture = picture_of(240 * levels_of(picture) / levels_of(paper))
    return sharpened(auto_exposed(picture, rng), scale, rng)


def evening_photo_by_chat(picture, scale, rng):
    """Dim, shaken and smoothed by the phone, then shrunk and compressed by a chat app."""
    picture = through_camera(on_paper(picture, scale, rng, (175, 220)), scale, rng)
    shaken = ImageChops.offset(picture, *[round(rng.uniform(-0.6, 0.6) * scale) for _ in range(2)])
    picture = blurred(scanning.with_grain(Image.blend(picture, shaken, 0.4), rng, rng.uniform(4, 8)), 0.2 * scale)
    height = min(picture.height, rng.choice((1600, 2048)))
    picture = picture.resize((round(picture.width * height / picture.height), height), Image.LANCZOS)
    return compressed(sharpened(picture, height / 842, rng), rng.randint(50, 75))


FAULTS = (
    dusty_feeder,
    copier_text_mode,
    copier_photo_mode,
    compact_pdf,
    tired_laser_printer,
    thin_recycled_paper,
    stapled_on_flatbed,
    folded_in_a_bag,
    scan_of_a_photocopy,
    phone_under_strip_lights,
    scanning_app,
    evening_photo_by_chat,
)
