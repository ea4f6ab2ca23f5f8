"""Worksheets in the shapes that Moodle 5.0 writes, in English and Portuguese."""

from datetime import UTC, datetime, timedelta

import pytest

from homework import ANA, BIA, WAITS, Homework

SETTINGS = 'time_zone = "America/Sao_Paulo"\ndeadline = 2020-03-10 23:59:00\nlate_penalty = 0.1\n'
ENGLISH = (
    'Identifier,"Full name","Email address",Status,"Allow submissions from","Due date","Cut-off date",Grade,'
    '"Maximum grade","Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"'
)
PORTUGUESE = (
    'Identificador,"Nome completo","Endereço de e-mail",Status,"Permite envios a partir de","Data de entrega",'
    '"Data limite",Nota,"Nota máxima","Nota pode ser alterada","Última modificação (envio)",'
    '"Última modificação (nota)","Comentários de feedback"'
)
PEOPLE = {11: '"Ana Lima",ana@example.edu', 12: '"Bia Reis",bia@example.edu'}
WEDNESDAY, QUARTA = "Wednesday, 11 March 2020, 7:50 AM", "quarta-feira, 11 mar. 2020, 07:50"
THURSDAY, QUINTA = "Thursday, 12 March 2020, 7:50 AM", "quinta-feira, 12 mar. 2020, 07:50"


def english(number, status="Submitted for grading", *, sent=WEDNESDAY, due="", comment=""):
    return f'"Participant {number}",{PEOPLE[number]},"{status} -  - ",,"{due}",,,10.00,Yes,"{sent}",-,"{comment}"'


def portuguese(number, status="Enviado para avaliação", *, sent=QUARTA, due=""):
    return f'Participante{number},{PEOPLE[number]},"{status} -  - ",,"{due}",,,"10,00",Sim,"{sent}","{QUINTA}",'


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path, SETTINGS)


def grade(homework, *lines, folders=(ANA, BIA), code=0):
    """Both students have every answer right."""
    files = {f"{folders[0]}/a.txt": homework.right(), f"{folders[1]}/a.txt": homework.right(5, "002")}
    return homework.give("in", files, "--times", homework.table("\ufeff" + "\n".join(lines)), code=code)


def results(homework):
    return homework.result("001"), homework.result("002")


def filled_in(homework):
    homework.command("grades", homework.run, "--into", homework.folder / "table.csv")
    return homework.rows("moodle-grades.csv")


@pytest.mark.parametrize(
    "lines",
    [
        [ENGLISH, english(11, f"Submitted for grading - Extension granted until: {THURSDAY}")],
        [ENGLISH, english(11, due=THURSDAY)],
        [PORTUGUESE, portuguese(11, f"Enviado para avaliação - Prorrogação concedida até: {QUINTA}")],
        [PORTUGUESE, portuguese(11, due=QUINTA)],
    ],
)
def test_an_extension_and_a_students_own_due_date_count(homework, lines):
    late = {
        ENGLISH: english(12, "Submitted for grading - 7 hours 51 mins late"),
        PORTUGUESE: portuguese(12, "Enviado para avaliação - 7 horas 51 minutos atrasado"),
    }
    grade(homework, *lines, late[lines[0]])
    assert results(homework) == ("10", "9")


def test_a_portuguese_worksheet_goes_back_with_a_date_that_the_importer_can_read(homework):
    monday = "segunda-feira, 9 mar. 2020, 07:47"
    grade(homework, PORTUGUESE, portuguese(11, sent=monday), portuguese(12, sent=monday))
    for row in filled_in(homework):
        assert (float(row["Nota"].replace(",", ".")), row["Última modificação (envio)"]) == (10, monday)
        assert abs(datetime.fromisoformat(row["Última modificação (nota)"]) - datetime.now(UTC)) < timedelta(hours=1)


def test_moodles_own_cells_return_unchanged(homework):
    late = "Submitted for grading - 7 hours 51 mins late"
    grade(homework, ENGLISH, english(11, late, comment="-1 for units"), english(12, late, comment="=see 1a"))
    rows = filled_in(homework)
    assert [row["Feedback comments"] for row in rows] == ["-1 for units", "=see 1a"]
    assert {row["Status"] for row in rows} == {f"{late} -  - "}


def test_a_teacher_in_another_zone_is_stopped_until_it_is_named(homework):
    lines = [ENGLISH, *(english(number, sent="Wednesday, 11 March 2020, 2:00 AM") for number in PEOPLE)]
    assert "lms_time_zone" in grade(homework, *lines, code=1)
    homework.add_setting('lms_time_zone = "UTC"')
    grade(homework, *lines)
    assert results(homework) == ("10", "10")


def test_anonymous_rows_are_matched_by_participant_number(homework):
    lines = [
        'Identifier,Status,Grade,"Maximum grade","Last modified (submission)"',
        f'"Participant 53","Submitted for grading - 7 hours 51 mins late -  - ",,10.00,"{WEDNESDAY}"',
        '"Participant 51","Submitted for grading -  - ",,10.00,"Monday, 9 March 2020, 7:50 AM"',
    ]
    grade(homework, *lines, folders=("Participant_51_assignsubmission_file", "Participant_53_assignsubmission_file"))
    assert results(homework) == ("10", "9")
    assert [float(row["Grade"]) for row in filled_in(homework)] == [9, 10]


def test_sheets_for_groups_are_refused_with_the_reason(homework):
    header = 'Identifier,"Full name","Email address",Status,Group,Grade,"Maximum grade"'
    worksheet = homework.table(f'{header}\n"Participant 74",{PEOPLE[11]},"No submission -  - ","Team 0",,10.00')
    said = homework.command("pack", homework.run, "sheets", "--for", "moodle", "--worksheet", worksheet, code=1)
    assert "set up for groups" in said


@pytest.mark.parametrize(
    "lines",
    [
        [ENGLISH, english(11, "Draft (not submitted)", due=THURSDAY), english(12, due=THURSDAY)],
        [PORTUGUESE, portuguese(11, "Rascunho (não enviado)", due=QUINTA), portuguese(12, due=QUINTA)],
    ],
)
def test_a_draft_waits(homework, lines):
    assert "never submitted" in grade(homework, *lines)
    assert results(homework) == (WAITS, "10")


def test_work_that_the_worksheet_does_not_list_waits(homework):
    grade(homework, ENGLISH, english(11, "No submission", sent="-"), english(12, due=THURSDAY))
    assert results(homework) == (WAITS, "10")
