"""Reading one page of a scan: what it is, what is marked on it, and the picture that the run keeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO

from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.intake.hand_ins import ScannedPage, ScannedPart
from bayesdrill.platforms.scans import trial
from bayesdrill.platforms.scans.aligning import FoundPage, find_pages, roughly_straightened, straightened
from bayesdrill.platforms.scans.fields import Reading, read_fields
from bayesdrill.platforms.scans.forms import BOOKLET, NAME, STUDENT_ID, Form
from bayesdrill.platforms.scans.ink import is_blank
from bayesdrill.platforms.scans.nicked_codes import with_nicked_codes
from bayesdrill.platforms.scans.pictures import FINE, USUAL, Grey, RefusedPictureError, Source, picture_of

_QUALITY = 40  # of the JPEG: about 100 kB a page
_SMALLEST = 200  # pixels

# Each completes "The page ...".
_TOO_SMALL = Phrase("is too small to be a page", "é pequeno demais para ser uma página")
_BLANK = Phrase("is a blank page", "é uma página em branco")
_NO_CODE = Phrase("has no code that can be read", "não tem nenhum código legível")
_SEVERAL = Phrase("shows several pages at once: scan each alone", "mostra várias páginas: digitalize uma de cada vez")
_OTHER_EXAM = Phrase("is a page of another exam, run {run}", "é uma página de outra prova, a da lista {run}")
_OTHER_COPY = Phrase(
    "was printed from another copy of this run: print here with the same options, and give it again",
    "foi impressa de outra cópia desta lista: imprima aqui com as mesmas opções, e forneça-a de novo",
)
_QUESTIONS = Phrase("is a page of questions", "é uma página de questões")
_TEST_PAGE = Phrase("is the test page, and {verdict}", "é a página de teste, e {verdict}")


class Sight(Struct, frozen=True, kw_only=True):
    """What was seen on a page."""

    page: ScannedPage
    picture: bytes = b""  # a JPEG; empty if the page was refused
    has_a_code: bool = False  # of bayesdrill's, be it of another run
    is_litter: bool = False
    student: str = ""  # printed on it
    marked_id: str = ""
    is_bilevel: bool = False  # said only of an answer sheet


@dataclass(frozen=True, kw_only=True)
class PageReader:
    """It travels to worker processes."""

    run: str
    forms: Mapping[str, Form]
    lang: Lang = "en"  # of the notes

    def __call__(self, place: tuple[Source, int]) -> Sight:
        try:
            grey = picture_of(*place, USUAL)
            picture = grey.picture
            if min(picture.size) < _SMALLEST:
                raise RefusedPictureError(_TOO_SMALL)
            found = find_pages(picture)
            if not found and is_blank(picture):
                page = ScannedPage(note=_BLANK(self.lang), is_blank=True)
                return Sight(page=page, picture=_jpeg(picture.reduce(2)), is_litter=True)
            sight = self._seen(grey, found)
            if sight.page.is_aligned and found:
                return sight
            finer = picture_of(*place, FINE)
            found = find_pages(finer.picture)
            return self._seen(finer, found) if found else sight
        except RefusedPictureError as refusal:
            return Sight(page=ScannedPage(note=refusal.why(self.lang)))

    def _seen(self, grey: Grey, found: list[FoundPage]) -> Sight:
        picture = grey.picture
        if not found:
            return _loose(picture, _NO_CODE(self.lang))
        # The edge of another page may peep out from under this one.
        (code, corners), *others = found
        form = self.forms.get(code.form)
        if any(len(its_corners) >= min(len(corners), 2) for _, its_corners in others):
            return _loose(picture, _SEVERAL(self.lang), has_a_code=True)
        if code.run != self.run:
            return _loose(picture, _OTHER_EXAM(self.lang, run=code.run), has_a_code=True)
        if form is None or code.page > len(form.pages):
            return _loose(picture, _OTHER_COPY(self.lang), has_a_code=True)

        edition = form.edition if form.student else None
        page = ScannedPage(paper=code.form, sheet=form.sheet, edition=edition, number=code.page, out_of=len(form.pages))
        if code.page == BOOKLET:
            page = replace(page, note=_QUESTIONS(self.lang))
            return Sight(page=page, picture=_jpeg(_shrunk(picture)), has_a_code=True, student=form.student)
        picture, page = _read(grey, found[0], form, page)
        if not form.sheet:
            note = _TEST_PAGE(self.lang, verdict=trial.verdict_on(page, self.lang))
            return _loose(picture, note, has_a_code=True, is_litter=True)
        marked_id = next((part.text for part in page.parts if part.label == STUDENT_ID and part.text.isalnum()), "")
        answers = tuple(part for part in page.parts if part.label not in (NAME, STUDENT_ID))
        page = replace(page, parts=answers, size=picture.size)
        return Sight(
            page=page,
            picture=_jpeg(picture),
            has_a_code=True,
            student=form.student,
            marked_id=marked_id,
            is_bilevel=grey.is_bilevel,
        )


def _read(grey: Grey, found: FoundPage, form: Form, page: ScannedPage) -> tuple[Image.Image, ScannedPage]:
    picture, printed = grey.picture, form.pages[page.number - 1]
    corners = found.corners if len(found.corners) > 1 else with_nicked_codes(picture, found, form.size)

    def as_read(reading: Reading) -> ScannedPage:
        is_filled_in = any(part.text or part.doubt for part in reading.parts)
        return replace(page, parts=reading.parts, has_other_ink=reading.has_other_ink, is_blank=not is_filled_in)

    if rough := roughly_straightened(picture, corners, form.size):
        reading = read_fields(rough, printed, is_bilevel=grey.is_bilevel, only_plain_marks=True)
        if all(part.doubt in (None, "written") for part in reading.parts):  # any other doubt gets a closer look
            return rough, as_read(reading)
    if straight := straightened(picture, corners, form.size):
        reading = read_fields(straight, printed, is_bilevel=grey.is_bilevel)
        lost = sum(part.doubt == "not_found" for part in reading.parts)
        # With many places lost, those that were found may be their neighbours.
        if lost <= (len(reading.parts) // 3 if len(found.corners) > 2 else 0):
            return straight, as_read(reading)
    picture = _shrunk(picture)
    whole = (0, 0, *picture.size)
    parts = tuple(ScannedPart(label=field.label, box=whole, doubt="not_found") for field in printed.fields)
    return picture, replace(page, parts=parts, is_aligned=False)


def _loose(picture: Image.Image, note: str, *, has_a_code: bool = False, is_litter: bool = False) -> Sight:
    return Sight(
        page=ScannedPage(note=note), picture=_jpeg(_shrunk(picture)), has_a_code=has_a_code, is_litter=is_litter
    )


def _shrunk(picture: Image.Image) -> Image.Image:
    small = picture.copy()
    small.thumbnail((USUAL + 10, USUAL + 10))
    return small


def _jpeg(picture: Image.Image) -> bytes:
    content = BytesIO()
    picture.save(content, "JPEG", quality=_QUALITY)
    return content.getvalue()
