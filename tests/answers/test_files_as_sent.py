"""Answer files as editors, phones and students leave them, through `check` and `grade`."""

import re

import pytest

from rounds import Round, bayesdrill


def labels(replacement):
    return lambda text: re.sub(r"(?m)^(\d)([a-z]): (.*)", replacement, text)


def bare(text):
    return [line for line in text.splitlines() if line and not line.startswith("#")]


SAME = {
    "utf8-mark": lambda text: text.encode("utf-8-sig"),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16-big": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252", "replace"),
    "mac": lambda text: text.replace("\n", "\r"),
    "separators": lambda text: text.replace("\n", "\u2028"),
    "double-spaced": lambda text: text.replace("\n", "\r\n\r\n"),
    "no-last-end": str.rstrip,
    "capitals": str.upper,
    "no-break": lambda text: text.replace(" ", "\u00a0"),
    "indented": lambda text: text.replace("\n", "\n\t  "),
    "no-comments": lambda text: "\n".join(bare(text)),
    "reversed": lambda text: "\n".join(reversed(bare(text))),
    "no-header": lambda text: "\n".join(bare(text)[2:]),
    "header-commented": lambda text: re.sub(r"(?m)^(?=\w{3,}: )", "# ", text),
    "twice": lambda text: text * 2,
    "signed": lambda text: f"Olá, professora,\n\n{text}\nObrigada!\nEnviado do meu iPhone\n",
    "fenced": lambda text: f"```\n{text}```\n",
    "equals": labels(lambda line: f"{line[1]}{line[2].upper()} = {line[3]}"),
    "bracket": labels(r"\1\2) \3"),
    "tight": labels(r"\1\2:\3"),
    "spaced": labels("\\1 \\2\u202f:\t\\3  "),
    "dotted": labels(r"\1.\2. \3"),
    "letter-in-brackets": labels(r"\1(\2) \3"),
    "tab": labels(r"\1\2\t\3"),
    "next-line": labels(r"\1\2:\n\3"),
    "further-down": labels(r"\1\2:\n\n   \3"),
    "remark": labels(r"\1\2: \3  # 0.9 was my first try"),
    "old-try-commented": labels(r"# \1\2: 0.9\n\1\2: \3"),
    "old-try-below": labels(r"\1\2: \3\n# \1\2: 0.9"),
    "blank-then-filled": labels(r"\1\2:\n\1\2: \3"),
    "full-stop": labels(r"\1\2: \3."),
    "quoted": labels(r"\1\2: “\3”"),
    "bold": labels(r"\1\2: **\3**"),
    "label-retyped": labels(r"\1\2: \1\2: \3"),
    "lead-in": labels(r"\1\2: Resposta: \3"),
}
FOR_REVIEW = {
    "two-answers": lambda text: text + "\n1a: 0.987\n",
    "second-thought": lambda text: re.sub(r"(?m)^1a: .*", r"\g<0>\n0.987", text),
    "other-run": lambda text: re.sub(r"(?m)^(run|lista): .*", r"\1: 0badc0de", text),
}


@pytest.fixture(scope="module", params=["en", "pt"])
def graded(request, tmp_path_factory):
    ways = SAME | FOR_REVIEW
    exercises = ("loss-threshold", "true-false", "posterior-table")
    course = Round(tmp_path_factory.mktemp("round"), exercises, f'language = "{request.param}"', ways)
    for student, key in course.key.items():
        sent = ways[student](course.filled(student, {label: part["answer"] for label, part in key.items()}))
        (course.inbox / f"{student}.txt").write_bytes(sent if isinstance(sent, bytes) else sent.encode())
    course.grade()
    return course


@pytest.mark.parametrize("way", SAME)
def test_a_right_file_earns_everything(graded, way):
    assert graded.outcome(way) == ("graded", graded.grades[way]["max_score"]), graded.parts(way)


@pytest.mark.parametrize("way", sorted(set(SAME) - {"no-comments", "reversed", "no-header"}))
def test_check_finds_no_fault_in_it(graded, way):
    assert "3f" in bayesdrill("check", graded.inbox / f"{way}.txt")


@pytest.mark.parametrize("way", FOR_REVIEW)
def test_doubt_goes_to_a_person(graded, way):
    assert graded.outcome(way)[0] == "needs_review"
