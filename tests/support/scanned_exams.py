"""A printed exam whose answer sheets simulated students fill in."""

from random import Random

import scanning
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.students import Student
from bayesdrill.platforms.scans.aligning import find_pages
from rounds import Round, bayesdrill

DPI = 150


class Papers:
    """The answer sheets of a printed run, in their order."""

    def __init__(self, run):
        self.run, self.pdf = run, run / "private" / "paper" / "exam.pdf"
        with open_run(run) as opened:
            self.by_code = dict(opened.forms.items())
        self.pages = {}  # the printed pages of each form, by its sheet and copy
        self.forms = {}
        for number in scanning.answer_pages(self.pdf):
            [(code, _)] = find_pages(scanning.printed_page(self.pdf, number, 100))
            form = self.by_code[code.form]
            self.forms[form.sheet, form.copy] = form
            self.pages.setdefault((form.sheet, form.copy), []).append(number)

    def key(self, sheet):
        with open_run(self.run) as run:
            problems = run.plan.sheet(Student(sheet), run.sheets[sheet]).problems
            lang = run.assignment.language
        return {it.label(asked): asked.kind.write(asked.key, lang) for it in problems for asked in it.keyed_questions}

    def filled(self, sheet, answers=None, *, copy=0, how="fill", dpi=DPI, rng=None):
        """Its pages, with the key unless `answers` are given."""
        answers = self.key(sheet) if answers is None else answers
        pages = []
        for number, printed in zip(self.pages[sheet, copy], self.forms[sheet, copy].pages, strict=True):
            pages.append(scanning.Page(scanning.printed_page(self.pdf, number, dpi), dpi, rng or Random(number)))
            for field in printed.fields:
                if answers.get(field.label):
                    scanning.fill_in(pages[-1], field, answers[field.label], how)
        return pages

    def field(self, sheet, label, copy=0):
        return next(it for page in self.forms[sheet, copy].pages for it in page.fields if it.label == label)


class ScannedExam(Round):
    def __init__(self, folder, exercises, *options, **settings):
        super().__init__(folder, exercises, **settings)
        bayesdrill("print", self.run, *options)
        self.papers = Papers(self.run)

    def scan(self, *pages, name="scans.pdf"):
        """Grade a PDF of these pages or pictures."""
        pictures = [getattr(page, "picture", page) for page in pages]
        return bayesdrill("grade", self.run, scanning.save_pdf(pictures, self.folder / name))

    def read_as(self, student, answers):
        for label, text in answers.items():
            bayesdrill("override", self.run, student, label, "--read-as", text, "--reason", "Read.")
