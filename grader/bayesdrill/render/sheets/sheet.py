"""A student's sheet and its solutions, each as one HTML file that needs no network."""

from bayesdrill.course.sheet import Sheet
from bayesdrill.render.pages import render_page
from bayesdrill.render.sheets.answer_file import saved_file
from bayesdrill.render.sheets.notes import marking_notes, typing_notes


def sheet_page(sheet: Sheet, answer_file: str) -> str:
    """The questions, with a control for each part and a button that saves `answer_file` filled in."""
    saved = saved_file(sheet, answer_file)
    notes = {"notes": marking_notes(sheet), "typing": typing_notes(sheet)}
    return render_page("sheet.html.j2", sheet.assignment.language, sheet=sheet, saved=saved, **notes)


def solutions_page(sheet: Sheet) -> str:
    return render_page("solutions.html.j2", sheet.assignment.language, sheet=sheet)
