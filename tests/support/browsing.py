"""What a student does on a page, and what every page owes them."""

from axe_playwright_python.sync_playwright import Axe

# Elements that stick out of the window, and that no table or formula with its own scroll bar holds.
_STICKING_OUT = """() => [...document.querySelectorAll("main *")]
    .filter((each) => each.getBoundingClientRect().right > innerWidth + 1)
    .filter((each) => !each.parentElement.closest(".table, .formula, .scrolls, pre, svg"))
    .map((each) => each.textContent.slice(0, 60))"""


def controls(page, name):
    return page.locator(f'.answer [name="{name}"]')


def give(page, name, answer):
    """Put an answer, as the key writes it, into whatever control the part has."""
    part = page.locator(f'.answer[data-name="{name}"]')
    fields, control = part.locator("form").all(), part.get_attribute("data-control")
    if control == "ticks":
        for member in answer.strip("{}").split(", "):
            part.locator(f'[value="{member or "{}"}"]').check()
        return
    entries = list(answer) if control == "items" else answer.split("; ") if len(fields) > 1 else [answer]
    for field, entry in zip(fields, entries, strict=False):
        if field.locator("[type=radio]").count():
            field.locator(f'[value="{entry}"]').check()
        else:
            field.locator("input, textarea").fill(entry)


def save(page):
    """Press the sheet's button, and return the download."""
    with page.expect_download() as download:
        page.click("#save")
    return download.value


def sticking_out(page):
    return page.evaluate(_STICKING_OUT)


def barriers(page):
    """What axe-core finds against accessibility."""
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"][:160]) for each in violations]
