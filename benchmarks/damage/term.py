"""Written without sight of the reader: a term's sheets, from paper to file. Lengths are points, strengths guesses."""

import io

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from scipy import ndimage

import scanning

IS_LAID_ASKEW = False  # each route lays the page down itself
HABITS = ("fill", "fill", "spiral", "hasty fill", "cross", "cross", "tick", "scribble")


def clouds(size, cell, rng):
    """Smooth noise of about unit spread, with features `cell` pixels wide."""
    shape = [round(side / max(cell, 1)) + 2 for side in size[::-1]]
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)
    return np.asarray(Image.fromarray(noise).resize(size, Image.BICUBIC))


def grey(values):
    return Image.fromarray(np.clip(values, 0, 255).astype(np.uint8))


class Page(scanning.Page):
    """One student's hand, which keeps its size, slant and aim down the page. Paths are complex, round a bubble."""

    def take(self, tool):
        rng = self.rng
        pencil, ballpoint, gel = ((65, 120), (0.9, 1.6), 0.16), ((30, 85), (0.8, 1.2), 0.08), ((10, 40), (1.1, 1.8), 0)
        level, width, self.tooth = pencil if tool == "pencil" else rng.choice((ballpoint, ballpoint, gel))
        self.level, self.width = rng.randint(*level), rng.uniform(*width)
        self.size, self.slant, self.care = rng.uniform(0.88, 1.12), rng.gauss(0, 0.13), rng.uniform(0.25, 0.7)
        self.aim = self.off(0.4)

    def off(self, spread):
        return complex(self.rng.gauss(0, spread), self.rng.gauss(0, spread))

    def hatching(self, radius, gap):
        heights = np.linspace(-0.93 * radius, 0.93 * radius, round(2 * radius / gap) + 1)
        ends = np.sqrt(radius**2 - heights**2) * (-1) ** np.arange(len(heights)) + 1j * heights
        return np.array([end + self.off(0.3) for end in ends]) * np.exp(-1j * self.rng.uniform(0.5, 1))

    def loop(self, first, last, turns):
        angles = np.linspace(0, 2 * np.pi * turns, round(24 * turns)) + self.rng.uniform(0, 7)
        path = np.linspace(first, last, len(angles)) * np.exp(1j * angles)
        return path + self.off(0.05) * path.conj()

    def bowed(self, *corners):
        start, end = (corner + self.off(self.care) for corner in corners)
        along = np.linspace(0, 1, 8)
        return start + (end - start) * along + self.off(1.5) * along * (1 - along)

    def lay(self, centre, paths, level, width, tooth, smear=0):
        """Strokes, with uneven pressure and the tooth of the paper."""
        side, fine = round(40 * self.scale), 3
        left, top = (round((it - 20) * self.scale) for it in centre)
        middle = complex(*centre) + self.aim + self.off(self.care)
        patch = Image.new("L", (side * fine,) * 2)
        draw, radius = ImageDraw.Draw(patch), width * self.scale * fine / 2
        for path in paths:
            places = ((middle + path * np.exp(1j * self.slant)) * self.scale - complex(left, top)) * fine
            points = [(it.real, it.imag) for it in places]
            draw.line(points, 255, round(2 * radius))
            for x, y in points:
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
        patch = patch.reduce(fine).filter(ImageFilter.GaussianBlur(smear * self.scale))
        pressure = 1 + 0.07 * clouds(patch.size, 5 * self.scale, self.rng)
        pressure = pressure + tooth * clouds(patch.size, 0.7 * self.scale, self.rng)
        ink, box = grey(255 - np.float32(patch) * pressure * (1 - level / 255)), (left, top, left + side, top + side)
        self.ink.paste(ImageChops.multiply(self.ink.crop(box), ink), box)

    def mark(self, centre, how="fill"):
        rng, width, tooth, paths = self.rng, self.width, self.tooth, []
        level, size = self.level + rng.uniform(-10, 10), self.size * rng.uniform(0.93, 1.07)
        if how in ("fill", "crossed out"):
            paths = [self.hatching(5.3 * size, 0.45 * width), self.loop(5.2 * size, 4.6 * size, 1.5)]
        elif how == "spiral":
            paths = [self.loop(5.4 * size, 0.2, 5.4 / width * rng.uniform(1, 1.3))]
        elif how == "hasty fill":
            paths = [self.hatching(5.6 * size, 0.75 * width)]
        elif how == "scribble":
            paths = [self.hatching(5.9 * size, rng.uniform(1.2, 1.8))]
        elif how == "tick":
            paths = [np.append(self.bowed(-4 - 0.5j, -1 + 3.3j), self.bowed(-1 + 3.3j, 6.3 - 7j)[1:]) * size]
        elif how == "faint":
            paths, level, width, tooth = [self.hatching(5.1 * size, 0.8)], rng.uniform(178, 200), 1.4, 0.4
        elif how == "erased":
            self.lay(centre, [self.hatching(rng.uniform(6, 8), 1)], rng.uniform(218, 236), 2.5, 0.1, smear=1.2)
            paths, level, tooth = [self.hatching(5.2 * size, 0.9)], rng.uniform(203, 225), 0.5
        elif how == "dot":
            paths = [self.loop(rng.uniform(0.3, 0.6), 0.1, 2) + self.off(1)]
        elif how == "circled":
            paths = [self.loop(rng.uniform(8, 9), rng.uniform(8.5, 10), rng.uniform(0.95, 1.2))]
        if how in ("cross", "crossed out"):
            reach = 5.2 * size if how == "cross" else rng.uniform(8, 10)
            paths += [self.bowed(-reach * way, reach * way) for way in (0.9 + 1j, -0.9 + 1j)]
        self.lay(centre, paths, level, width, tooth)


def on_paper(picture, scale, rng, *, white=250, fading=0.05):
    """Cloudy paper, with the bands of a printer's drum in the print, which is darker than most handwriting."""
    values, bands = np.float32(picture), np.clip(1 + 0.6 * clouds((picture.width, 1), 25 * scale, rng), 0, 2)
    values = values + fading * bands * 255 * np.clip(1 - values / 100, 0, 1)
    return grey(values * (white + 1.5 * clouds(picture.size, 2.5 * scale, rng)) / 255)


def handled(picture, scale, rng):
    """Folded in two, stapled, totalled by the lecturer, and perhaps used as a coaster."""
    (width, height), marks = picture.size, Image.new("L", picture.size, 255)
    draw, fold = ImageDraw.Draw(marks), rng.uniform(0.48, 0.52) * height
    draw.line((0, fold, width, fold + rng.uniform(-5, 5) * scale), rng.randint(175, 225), round(0.8 * scale))
    x, y = rng.uniform(12, 35), rng.uniform(25, 45)
    draw.line([it * scale for it in (x, y, x + 25, y - 20)], 60, round(1.5 * scale))
    draw.text((0.68 * width, 0.04 * height), str(rng.randint(4, 20)), 100, font_size=26 * scale)
    if rng.random() < 0.2:
        x, y = rng.uniform(-0.1, 0.8) * width, rng.uniform(-0.1, 0.8) * height
        draw.arc((x, y, x + 190 * scale, y + 190 * scale), 0, rng.randint(200, 340), 228, round(4 * scale))
    return ImageChops.multiply(picture, marks.filter(ImageFilter.BoxBlur(0.4 * scale)))


def bent(picture, reach, rng):
    """Paper that is not flat, or that slips between rollers: places move by about `reach` pixels."""
    xs, ys = (np.linspace(0, side, 17).round().astype(int).tolist() for side in picture.size)
    moved = np.dstack(np.meshgrid(xs, ys)) + reach * np.dstack([clouds((17, 17), 10, rng) for _ in "xy"])
    mesh = [
        ((xs[i], ys[j], xs[i + 1], ys[j + 1]), moved[[j, j + 1, j + 1, j], [i, i, i + 1, i + 1]].ravel().tolist())
        for i, j in np.ndindex(16, 16)
    ]
    return picture.transform(picture.size, Image.MESH, mesh, Image.BILINEAR, fillcolor=245)


def placed(picture, rng, zoom, tilt, shift, background, keystone=0):
    half, turn = complex(*picture.size) / 2, zoom * np.exp(1j * np.radians(rng.triangular(-tilt, tilt)))
    middle = half + shift * complex(rng.uniform(-1, 1), rng.uniform(-1, 1))
    lean = complex(rng.uniform(-0.4, 0.4), rng.uniform(-1, 1)) * keystone / half.imag
    corners = np.array([-half, half.conjugate(), half, -half.conjugate()])
    places = middle + turn * corners / (1 + (corners * lean.conjugate()).real)
    return scanning.seen_at(picture, [(it.real, it.imag) for it in places], picture.size, background)


def scan(picture, scale, rng, *, tilt=1.5, shift=7, streaks=0, zoom=None):
    """As printed at full size or to fit, through a scanner's optics. Dust on a feeder's glass leaves streaks."""
    picture = placed(picture, rng, zoom or rng.choice((1, 1, 0.97, 0.94)), tilt, shift * scale, rng.randint(238, 255))
    light = 1 + 0.005 * clouds((picture.width, 1), 3 * scale, rng)
    for _ in range(streaks):
        x = rng.randrange(picture.width)
        light[:, x : x + max(1, round(rng.uniform(0.3, 0.8) * scale))] *= rng.uniform(0.55, 0.88)
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.35, 0.6) + 0.06 * scale))
    return scanning.with_grain(picture, rng, rng.uniform(1.5, 4), light).rotate(rng.choice((0, 0, 0, 180)))


def toned(picture, black, white, gamma=1):
    return picture.point(grey(255 * np.clip((np.arange(256) - black) / (white - black), 0, 1) ** gamma).tobytes())


def photo(picture, scale, rng, *, shadow, curl=1, blur=0.35, grain=3, exposure=0.9, is_cropped=False):
    """On a desk, at a slant, in an arm's shadow. An app that crops to the paper undoes nearly all of the slant."""
    view = (rng.uniform(0.98, 1.01), 0.7, 3 * scale) if is_cropped else (rng.uniform(0.76, 0.84), 6, 15 * scale)
    picture = bent(on_paper(picture, scale, rng), curl * scale, rng)
    picture = placed(picture, rng, *view, rng.randint(40, 190), keystone=0.012 if is_cropped else 0.11)
    picture = picture.filter(ImageFilter.GaussianBlur(blur * rng.uniform(0.8, 1.25) * scale))
    down, across = np.ogrid[0:1:120j, 0:1:90j]
    distance = np.hypot(across - rng.random(), (down - rng.uniform(0.7, 1.1)) * 0.6) - rng.uniform(0.2, 0.4)
    light = 1 - shadow * (1 - np.tanh(distance / rng.uniform(0.012, 0.07))) / 2
    light *= exposure * (1 - 0.2 * ((across - rng.random()) ** 2 + (down - rng.random()) ** 2))
    light = np.asarray(Image.fromarray(np.float32(light)).resize(picture.size, Image.BILINEAR))
    return scanning.with_grain(picture, rng, grain, light).filter(ImageFilter.UnsharpMask(0.8 * scale, 50, 3))


def recompressed(picture, quality):
    return Image.open(io.BytesIO(scanning.as_file(picture, quality)))


def office_feeder(picture, scale, rng):
    return toned(scan(on_paper(picture, scale, rng), scale, rng), rng.randint(0, 15), rng.randint(243, 255))


def office_text_mode(picture, scale, rng):
    picture = scan(on_paper(picture, scale, rng), scale, rng).filter(ImageFilter.UnsharpMask(scale, 70, 2))
    return Image.fromarray(np.asarray(picture) > rng.randint(172, 190))


def office_halftone(picture, scale, rng):
    return toned(scan(on_paper(picture, scale, rng), scale, rng), 30, rng.randint(228, 242)).convert("1")


def compact_pdf(picture, scale, rng):
    picture = toned(scan(on_paper(picture, scale, rng), scale, rng), 25, rng.randint(226, 240), rng.uniform(1, 1.3))
    return recompressed(picture.filter(ImageFilter.UnsharpMask(0.7 * scale, 80, 2)), rng.randint(22, 45))


def worn_feeder(picture, scale, rng):
    picture = bent(on_paper(picture, scale, rng, fading=0.1), rng.uniform(0.3, 0.9) * scale, rng)
    return scan(picture, scale, rng, tilt=4, shift=12, streaks=rng.randint(1, 3))


def flatbed_after_marking(picture, scale, rng):
    return scan(handled(on_paper(picture, scale, rng), scale, rng), scale, rng, tilt=3, shift=14)


def recycled_paper(picture, scale, rng):
    """Low on toner, on paper that is grey, flecked and so thin that the print on the back shows through."""
    back = np.float32(picture.transpose(Image.FLIP_LEFT_RIGHT).filter(ImageFilter.GaussianBlur(0.8 * scale)))
    picture = on_paper(picture, scale, rng, white=rng.randint(218, 238), fading=rng.uniform(0.1, 0.22))
    picture = grey(np.float32(picture) * (1 - rng.uniform(0.03, 0.09) * (1 - back / 255)))
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.randint(50, 300)):
        x, y = rng.randrange(picture.width), rng.randrange(picture.height)
        draw.ellipse((x, y, x + rng.uniform(0.2, 0.9) * scale, y + rng.uniform(0.2, 0.9) * scale), rng.randint(90, 190))
    return scan(picture, scale, rng)


def scanned_photocopy(picture, scale, rng):
    """The originals went back to the students, and a smaller, harder copy was scanned."""
    picture = scan(on_paper(picture, scale, rng), scale, rng, zoom=rng.uniform(0.87, 0.97), streaks=rng.randint(0, 1))
    picture = toned(picture, rng.randint(35, 65), rng.randint(226, 238), 1.15)
    return scan(picture, scale, rng, zoom=1)


def phone_by_day(picture, scale, rng):
    picture = photo(picture, scale, rng, shadow=rng.uniform(0.08, 0.35), blur=0.3)
    return picture.rotate(rng.choice((0, 0, 90, 180, 270)), expand=True)


def phone_under_a_lamp(picture, scale, rng):
    picture = handled(picture, scale, rng)
    picture = photo(picture, scale, rng, shadow=rng.uniform(0.3, 0.55), curl=2, blur=0.4, grain=4, exposure=0.78)
    shake = max(1, round(rng.uniform(0, 1.3) * scale))
    return Image.fromarray(ndimage.uniform_filter1d(np.asarray(picture), shake, rng.randrange(2)))


def phone_by_messenger(picture, scale, rng):
    picture = photo(picture, scale, rng, shadow=rng.uniform(0.15, 0.45), curl=1.5)
    picture.thumbnail((rng.choice((1600, 1600, 2048)),) * 2, Image.LANCZOS)
    return recompressed(picture, rng.randint(60, 80))


def scanning_app(picture, scale, rng):
    """Cropped, and whitened by dividing by the app's guess at the light."""
    picture = photo(picture, scale, rng, shadow=rng.uniform(0.15, 0.45), is_cropped=True)
    paper = ndimage.uniform_filter(ndimage.grey_closing(np.float32(picture.reduce(round(4 * scale))), 7), 3)
    paper = np.float32(Image.fromarray(paper).resize(picture.size, Image.BILINEAR))
    return toned(grey(255 * np.float32(picture) / (paper + 1)), rng.randint(25, 60), rng.randint(228, 243), 1.2)


FAULTS = (office_feeder, office_text_mode, office_halftone, compact_pdf, worn_feeder, flatbed_after_marking)
FAULTS += (recycled_paper, scanned_photocopy, phone_by_day, phone_under_a_lamp, phone_by_messenger, scanning_app)
