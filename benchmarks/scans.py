"""Reading simulated answer sheets: `python benchmarks/scans.py [DAMAGE.py] [--pages N]`. It takes some minutes.

A file of damage, such as `damage/wear.py`, has `FAULTS`: functions `(picture, scale, rng) -> picture`, where `scale` is
in pixels to the point. They take turns. It may also have its own `Page`, with the `HABITS` that its `mark` knows.
"""

import argparse
import runpy
import sys
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from random import Random

from PIL import Image, ImageOps

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import scanning

DPIS = (150, 150, 150, 150, 200, 200, 200, 300, 300)
EVERY_600_DPI = 61
FIRST_SEED = 1000  # those below were looked at while the reader was written
FIGURES = ("pages", "bubbles", "wrong parts", "clear pages", "of them to a person", "only for an empty box")


def fill(page, fields, rng, *, is_messy, habits):
    """What each part means, and how it was marked. None is for a part that only a person may read."""
    meant = {}
    how = rng.choice(habits)
    for field in fields:
        if not field.bubbles:
            text = rng.choice(("", "", "1", "3/7", "0.25"))
            page.write(field.frame, text)
            meant[field.label] = (None, "written") if text else ("", "left empty")
            continue
        rows = []
        for centres in field.centres:
            place = rng.randrange(len(centres))
            rows.append([] if rng.random() < 0.08 else [field.bubbles.options[place]])
            if rows[-1]:
                page.mark(centres[place], how)
            if is_messy and rng.random() < 0.1:
                mess = rng.choice((*scanning.UNCLEAR, "second mark"))
                page.mark(centres[place - 1], how if mess == "second mark" else mess)
                if mess == "second mark" and not rows[-1]:
                    rows[-1] = [field.bubbles.options[place - 1]]
                elif mess in ("second mark", "circled") or (mess == "faint" and not rows[-1]):
                    meant[field.label] = None, mess
        meant.setdefault(field.label, (field.bubbles.typed(rows), how))
    return meant


@cache
def printed(sheet, dpi):
    return scanning.printed_page(sheet()[0], 1, dpi)


def simulated(seed, fault, damage, sheet):
    """A scanned page as a file, what its parts mean, and whether it was filled in messily."""
    rng = Random(seed)
    dpi = 600 if seed % EVERY_600_DPI == 1 else rng.choice(DPIS)
    is_messy = rng.random() < 0.25
    page = damage.get("Page", scanning.Page)(printed(sheet, dpi), dpi, rng)
    page.take(rng.choice(("pen", "pencil")))
    meant = fill(page, sheet()[2], rng, is_messy=is_messy, habits=damage.get("HABITS", scanning.CLEAR))
    picture = page.picture
    if damage.get("IS_LAID_ASKEW", True):
        picture = ImageOps.expand(picture, 20, 255).rotate(rng.uniform(-1.5, 1.5), Image.BILINEAR, fillcolor=255)
    return scanning.as_file(fault(picture, page.scale, rng), rng.randint(50, 90)), meant, is_messy


def measure(damage, faults, seeds, sheet):
    _, reader, fields = sheet()
    counts = defaultdict(Counter)
    for seed in seeds:
        fault = faults[seed % len(faults)]
        content, meant, is_messy = simulated(seed, fault, damage, sheet)
        start = time.process_time()
        parts = reader((content, 0)).page.parts
        count = Counter(pages=1, seconds=time.process_time() - start)
        count["bubbles"] = sum(len(row) for field in fields for row in field.centres)
        for part in parts:
            text, how = meant[part.label]
            if not part.doubt and part.text != text:
                count["wrong parts"] += 1
                print(f"  seed {seed}, {fault.__name__}, {how}: {part.label} is {text}, read as {part.text!r}")
        if not is_messy:
            needless = [part for part in parts if part.doubt and meant[part.label][1] != "written"]
            count["clear pages"] += 1
            count["of them to a person"] += bool(needless) or not parts
            count["only for an empty box"] += {meant[part.label][1] for part in needless} == {"left empty"}
        counts[fault.__name__.replace("_", " ")] += count
    counts["all"] = sum(counts.values(), Counter())
    for name, count in counts.items():
        figures = ", ".join(f"{count[figure]} {figure}" for figure in FIGURES)
        print(f"{name}: {figures}; {1000 * count['seconds'] / count['pages']:.0f} ms of CPU a page")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("damage", nargs="?", default=str(Path(__file__).parent / "damage" / "devices.py"))
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first page")
    parser.add_argument("--only", nargs="+", metavar="FAULT")
    parser.add_argument("--mixed", action="store_true", help="a page with boxes to write in, in place of 200 bubbles")
    options = parser.parse_args()
    damage = runpy.run_path(options.damage)
    faults = [fault for fault in damage["FAULTS"] if not options.only or fault.__name__ in options.only]
    sheet = scanning.mixed_page if options.mixed else scanning.full_page
    measure(damage, faults, range(options.seed, options.seed + options.pages), sheet)
