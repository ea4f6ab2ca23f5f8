"""Reading simulated answer sheets: `python benchmarks/scans.py [BUBBLES [worn]]`. It takes some minutes."""

import sys
import time
from collections import Counter
from math import ceil
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import scan_wear
import scanning

DPIS = (150, 150, 150, 150, 200, 200, 200, 300, 300)
EVERY_600_DPI = 60
FIRST_SEED = 1000  # those below were looked at while the reader was written


def usual_damage(page, rng):
    """The name of a device, and what it makes of the page."""
    device = rng.choice(("grey", "grey", "black and white", "photo"))
    if device == "photo":
        return device, scanning.photographed(page.picture, rng)
    return device, scanning.scanned(page.picture, rng, bitonal=device != "grey")


def fill(page, fields, rng, *, is_messy, habits):
    """What each part means. None is for a part that only a person may read."""
    meant = {}
    how = rng.choice(habits)
    for field in fields:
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


def measure(wanted, damage, habits=scanning.CLEAR, make_page=scanning.Page):
    pdf, reader, fields = scanning.full_page()
    printed = {dpi: scanning.printed_page(pdf, 1, dpi) for dpi in {*DPIS, 600}}
    on_a_page = sum(len(row) for field in fields for row in field.centres)

    counts, seconds = Counter(), Counter()
    for serial in range(FIRST_SEED, FIRST_SEED + ceil(wanted / on_a_page)):
        rng = Random(serial)
        dpi = 600 if serial % EVERY_600_DPI == 1 else rng.choice(DPIS)
        page, is_messy = make_page(printed[dpi], dpi, rng), serial % 4 == 0
        page.take(rng.choice(("pen", "pencil")))
        meant = fill(page, fields, rng, is_messy=is_messy, habits=habits)
        device, picture = damage(page, rng)
        content = scanning.as_file(picture, rng.randint(50, 90))
        start = time.process_time()
        parts = reader((content, 0)).page.parts
        seconds[device] += time.process_time() - start

        counts[device, "pages"] += 1
        counts[device, "bubbles"] += on_a_page
        for part in parts:
            text, how = meant[part.label]
            if not part.doubt and part.text != text:
                counts[device, "wrong parts"] += 1
                print(f"  seed {serial}, {device}, {dpi} dpi, {how}: {part.label} is {text}, read as {part.text}")
        if not is_messy:
            counts[device, "clear pages"] += 1
            counts[device, "of them to a person"] += not parts or any(part.doubt for part in parts)
    for device in sorted(seconds):
        figures = ("pages", "bubbles", "wrong parts", "clear pages", "of them to a person")
        each = 1000 * seconds[device] / counts[device, "pages"]
        print(f"{device}: {', '.join(f'{counts[device, it]} {it}' for it in figures)}; {each:.0f} ms of CPU a page")


if __name__ == "__main__":
    bubbles = int(sys.argv[1]) if sys.argv[1:] else 100_000
    if "worn" in sys.argv:
        measure(bubbles, scan_wear.worn, scan_wear.HABITS, scan_wear.ShakyPage)
    else:
        measure(bubbles, usual_damage)
