"""The LMSs that we know, and telling whose a table is."""

from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import Table, read_table
from bayesdrill.platforms.canvas import Canvas
from bayesdrill.platforms.class_lists import ClassList, GradeList, names_a_column
from bayesdrill.platforms.gradescope import Gradescope
from bayesdrill.platforms.moodle import Moodle
from bayesdrill.platforms.platform import Platform

# The first that recognises a download or a table has it, so the one with the vaguest signs comes last.
PLATFORMS: tuple[Platform, ...] = (Gradescope(), Moodle(), Canvas())


def class_list(table: Table) -> ClassList:
    """An LMS's list of students, or else the instructor's own."""
    for platform in PLATFORMS:
        if recognised := platform.grade_list(table):
            return recognised
    return ClassList(table)


def read_grade_list(path: Path) -> GradeList:
    found = class_list(read_table(path, names_a_column))
    if not isinstance(found, GradeList):
        message = "this is neither a grading worksheet nor a gradebook of an LMS. Give the file as it was downloaded."
        raise UserError(message, path, found.table.header.line)
    found.table.refuse_long_rows()
    return found
