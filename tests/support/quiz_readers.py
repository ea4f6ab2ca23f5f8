"""Our own reading of how Moodle and Canvas mark an imported file. It knows nothing of the code that wrote the file."""

import base64
import html
import re
import zipfile
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from urllib.parse import unquote
from xml.etree import ElementTree

GAP = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE(?:_V)?):(.*?)(?<!\\)\}", re.S)
ANSWER = re.compile(r"(=|%0%)(.+?)(?:(?<!\\)#(.*))?", re.S)
NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


@dataclass
class Box:
    """`answers` are (what matches, whether it is right, feedback): a text, or the two ends of an interval."""

    kind: str
    points: Fraction
    answers: list = field(default_factory=list)
    places: int | None = None
    width: int = 0
    when_wrong: str = ""

    def mark(self, typed):
        """Whether it is right, and the feedback. The first answer that matches wins."""
        if self.kind == "number":
            typed = Decimal(typed)
            if self.places is not None and abs(typed) < 10**20:
                typed = typed.quantize(Decimal(10) ** -self.places, ROUND_HALF_UP)
        for match, right, feedback in self.answers:
            if match[0] <= typed <= match[1] if self.kind == "number" else match == typed:
                return right, feedback
        assert self.kind == "number", f"{typed!r} is not offered"
        return False, self.when_wrong


@dataclass
class Exercise:
    """`parts` are (what the student reads above the boxes, the boxes)."""

    text: str = ""
    solution: str = ""
    parts: list = field(default_factory=list)
    images: dict = field(default_factory=dict)
    category: str = ""

    @property
    def boxes(self):
        return [box for _, boxes in self.parts for box in boxes]


def read_moodle(content):
    """Each category's questions."""
    categories = []
    for question in ElementTree.fromstring(content):
        if question.get("type") == "category":
            categories.append([])
            category = question.findtext("category/text")
        elif question.get("type") != "description":
            categories[-1].append(_moodle_question(question, category))
    return [questions for questions in categories if questions]


def _moodle_question(question, category):
    text, points = question.findtext("questiontext/text"), Fraction(question.findtext("defaultgrade"))
    exercise = Exercise(text, question.findtext("generalfeedback/text"), category=category)
    for area in question:
        files = {file.get("name"): base64.b64decode(file.text) for file in area.findall("file")}
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', area.findtext("text") or "")) == set(files)
        exercise.images |= files
    if question.get("type") == "essay":
        exercise.solution = question.findtext("graderinfo/text")
        exercise.parts = [(text, [Box("essay", points)])]
        return exercise
    gaps, end = list(GAP.finditer(text)), 0
    assert gaps and "{#" not in GAP.sub("", text)
    weights = sum(int(gap[1]) for gap in gaps)
    for gap in gaps:
        before, end = text[end : gap.start()], gap.end()
        if "<div" in before:
            exercise.parts.append((before, []))
        exercise.parts[-1][1].append(_gap(gap, points * int(gap[1]) / weights))
    return exercise


def _gap(gap, points):
    box = Box("number" if gap[2] == "NUMERICAL" else "choice", points)
    for alternative in gap[3].split("~"):
        credit, *texts = ANSWER.fullmatch(alternative).groups("")
        answer, feedback = (html.unescape(text).replace("\\}", "}").replace("\\#", "#") for text in texts)
        if box.kind == "number":
            value, reach = re.fullmatch(rf"({NUMBER})(?::({NUMBER}))?", answer).groups("0")
            box.width = max(box.width, len(value))
            match = Decimal(value) - Decimal(reach), Decimal(value) + Decimal(reach)
        else:
            match = html.unescape(answer)
        box.answers.append((match, credit == "=", feedback))
    assert len(box.answers) > 1 and any(right for _, right, _ in box.answers)
    return box


def read_canvas(file):
    """Each exercise's variants, as for Moodle. One of each makes a quiz."""
    with zipfile.ZipFile(file) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        listed = {entry.get("href") for entry in manifest.iterfind(".//{*}file")}
        assert listed == set(package.namelist()) - {"imsmanifest.xml"}
        quizzes = manifest.findall(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
        return [list(pool) for pool in zip(*(_quiz(package, quiz.get("href")) for quiz in quizzes), strict=True)]


def _quiz(package, name):
    exercises, label = [], None
    for item in ElementTree.fromstring(package.read(name)).iterfind(".//{*}item"):
        text = item.findtext("{*}presentation/{*}material/{*}mattext")
        feedback = {each.get("ident"): each.findtext(".//{*}mattext") for each in item.iterfind("{*}itemfeedback")}
        if re.match(r"\d+\. ", item.get("title")):
            exercises.append(Exercise())
        exercise = exercises[-1]
        exercise.text += text
        exercise.solution += feedback.get("general_fb", "")
        for address in re.findall(r'<img src="([^"]+)', text + "".join(feedback.values())):
            exercise.images[address] = package.read(unquote(address).removeprefix("$IMS-CC-FILEBASE$/"))
        kind, points = (entry.text for entry in item.iterfind(".//{*}fieldentry"))
        if kind != "text_only_question":
            if label != (label := item.get("title").split()[0]):
                exercise.parts.append((text, []))
            exercise.parts[-1][1].append(_item(item, kind, Fraction(points), feedback))
    settings = ElementTree.fromstring(package.read(name.rpartition("/")[0] + "/assessment_meta.xml"))
    total = sum(box.points for exercise in exercises for box in exercise.boxes)
    assert abs(Fraction(settings.findtext("{*}points_possible")) - total) < Fraction(1, 1000)
    return exercises


def _item(item, kind, points, feedback):
    if kind == "essay_question":
        return Box("essay", points)
    if kind == "numerical_question":
        # Every range is a right answer, whatever it scores.
        ends = zip(item.iterfind(".//{*}vargte"), item.iterfind(".//{*}varlte"), strict=True)
        answers = [((Decimal(low.text), Decimal(high.text)), True, "") for low, high in ends]
        return Box("number", points, answers, places=4, when_wrong=feedback.get("general_incorrect_fb", ""))
    (key,) = (it.findtext(".//{*}varequal") for it in item.iterfind(".//{*}respcondition[{*}setvar]"))
    options = {it.get("ident"): it.findtext(".//{*}mattext") for it in item.iterfind(".//{*}response_label")}
    return Box("choice", points, [(text, it == key, feedback.get(f"{it}_fb", "")) for it, text in options.items()])
