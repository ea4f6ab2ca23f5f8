"""A course of five students, driven through the command line as its instructor would."""

import csv
import io
import json
import re
import shlex
import zipfile
from pathlib import Path

from click.testing import CliRunner

from bayesdrill.cli import main

ASSIGNMENT = 'title = "Homework 1"\n{settings}\n[[exercise]]\nid = "laplace"\npoints = 4\n'
PAST = 'time_zone = "America/Sao_Paulo"\ndeadline = 2020-03-14T23:59:00\nlate_penalty = 0.25\n'
NAMES = {"001": "Aluno Um", "002": "Aluna Conceição", "003": "Aluno Três", "004": "=Aluno <b>4", "005": "Aluno Cinco"}
MOODLE_HEADERS = {
    "en": 'Identifier,"Full name","ID number",Status,Grade,"Maximum Grade","Last modified (submission)",'
    '"Last modified (grade)","Feedback comments"',
    "pt": 'Identificador,"Nome completo","Número de identificação",Status,Nota,"Nota máxima",'
    '"Última modificação (envio)","Última modificação (nota)","Comentários de feedback"',
}


def drill(line, *, fails=False):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result.output


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def start(roster=None, settings=""):
    write("hw1.toml", ASSIGNMENT.format(settings=settings))
    write("roster.csv", roster or "id,name\n" + "".join(f"{student},{name}\n" for student, name in NAMES.items()))
    drill("generate hw1.toml --roster roster.csv -o hw1 --seed test")


def solved(student, text=None):
    """The student's answer file with every part right."""
    key = json.loads(drill("key hw1 --json"))[student]
    text = text or Path(f"hw1/handouts/{student}/answers.txt").read_text(encoding="utf-8")
    return re.sub(r"(?m)^(\d+[a-z]): *$", lambda line: f"{line[1]}: {key[line[1]]['answer']}", text)


def worksheet(lang="en", days=(14, 14, 14, 14, None)):
    word, top, time = {
        "en": ("Participant ", "100.00", "Saturday, {} March 2020, 9:51 PM"),
        "pt": ("Participante", "100,00", "sábado, {} mar. 2020, 21:51"),
    }[lang]
    rows = [
        f'"{word}{number}","{name}",{student},,,"{top}","{time.format(day) if day else "-"}",-,"See me, please"'
        for number, ((student, name), day) in enumerate(zip(NAMES.items(), days, strict=True), 101)
    ]
    return "\ufeff" + "\r\n".join([MOODLE_HEADERS[lang], *rows]) + "\r\n"


def gradebook(earlier=("", "", "", "", "")):
    rows = [
        f'"{", ".join(name.split(" ")[::-1])}",{number},{student},login{number},A,7.00,{grade},70.00'
        for number, ((student, name), grade) in enumerate(zip(NAMES.items(), earlier, strict=True), 3141)
    ]
    head = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (9000),Homework 1 (9001),Current Score"
    own = [",,,,,,Manual Posting,", "    Points Possible,,,,,8.00,10.00,(read only)"]
    return "\n".join([head, *own, *rows, '"Student, Test",9999,,abc,A,,,']) + "\n"


def rows_of(name, separator=","):
    return list(csv.reader(io.StringIO(Path(name).read_bytes().decode("utf-8-sig"), newline=""), delimiter=separator))


def unzipped(source):
    with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def statuses():
    return {row[0]: (row[2], row[4]) for row in rows_of("hw1/results/grades.csv")[1:]}
