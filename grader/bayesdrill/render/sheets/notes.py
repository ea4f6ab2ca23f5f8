"""What a sheet tells students about the rules. Every sentence is made from the settings that mark them."""

from datetime import datetime

from bayesdrill.answers import precision_note, typing_help
from bayesdrill.authoring.notation import Notation
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.assignment import Assignment, exactly
from bayesdrill.course.sheet import Sheet, bonus_letters

_FOLLOW_THROUGH = Phrase(
    "Answer every part: a slip costs only once, and a later part worked correctly from it earns {share}.",
    "Responda a todos os itens: um erro é descontado uma só vez, e um item seguinte, feito corretamente a partir dele, "
    "recebe {share}.",
)
_ALL = Phrase("full marks", "a nota integral")
_SOME = Phrase("{percent} of its points", "{percent} dos pontos")
_ALL_OR_NOTHING = Phrase(
    "A function earns its points by passing all of its hidden cases.",
    "Uma função pontua se passar em todos os seus casos ocultos.",
)
_BY_GROUPS = Phrase(
    "A function's hidden cases come in groups, and each group that it passes whole earns its share. The main job must "
    "pass for any to count. {shares}",
    "Os casos ocultos de uma função vêm em grupos, e cada grupo em que ela passa por inteiro vale a sua parte. Sem a "
    "tarefa principal, nenhum conta. {shares}",
)
_BONUS = Phrase(
    "Bonus: {labels}. These points come on top of the total, and a blank there costs nothing.",
    "Bônus: {labels}. Esses pontos somam-se ao total, e deixar em branco não desconta nada.",
)
_EXACTLY = Phrase("{minutes} min", "{minutes} min")
_ABOUT = Phrase("about {minutes} min", "cerca de {minutes} min")
_DUE = Phrase("Due {moment}.", "Prazo: {moment}.")
_PENALTY = Phrase(
    " Each day late, or part of one, costs {percent} of the score.",
    " Cada dia de atraso, ou fração, desconta {percent} da nota.",
)
_NO_LATE_WORK = Phrase(" Late work earns 0.", " Entregas atrasadas recebem nota 0.")
_CLOSES = Phrase(" Work over {days} day(s) late earns 0.", " Com mais de {days} dia(s) de atraso, a nota é 0.")


def marking_notes(sheet: Sheet) -> list[str]:
    """Markdown sentences on precision, follow-through, quads and the deadline, as far as they apply to this sheet."""
    assignment, lang = sheet.assignment, sheet.assignment.language
    kinds = [asked.kind for problem in sheet.problems for asked in problem.typed_questions]
    rules = assignment.rules
    notes = []
    if any(kind.is_quantity for kind in kinds):
        notes.append(precision_note(rules.tolerance, lang, kinds))
        if rules.follow_through:
            percent = Notation(lang).percent(rules.follow_through)
            share = _ALL(lang) if rules.follow_through == 1 else _SOME(lang, percent=percent)
            notes.append(_FOLLOW_THROUGH(lang, share=share))
    notes += dict.fromkeys(filter(None, (kind.scoring_note(rules, lang) for kind in kinds)))
    notes += _program_notes(sheet)
    bonus = [f"{it.number}{part}" for it in sheet.problems for part in bonus_letters(it.slot, it.variant.questions)]
    if bonus:
        notes.append(_BONUS(lang, labels=", ".join(bonus)))
    if deadline := assignment.deadline_for(sheet.student.id):
        notes.append(deadline_note(assignment, deadline))
    return notes


def duration_note(sheet: Sheet) -> str:
    return (_EXACTLY if sheet.assignment.duration else _ABOUT)(sheet.assignment.language, minutes=sheet.minutes)


def typing_notes(sheet: Sheet) -> list[str]:
    kinds = [asked.kind for problem in sheet.problems for asked in problem.typed_questions]
    return typing_help(kinds, sheet.assignment.language)


def write_moment(moment: datetime, lang: Lang) -> str:
    return f"{moment:%d/%m/%Y, %H:%M}" if lang == "pt" else f"{moment:%Y-%m-%d, %H:%M}"


def course_time(assignment: Assignment, moment: datetime) -> str:
    """A moment in the course's time zone, which it names, as Markdown."""
    moment = moment.astimezone(assignment.zones.course or moment.tzinfo)  # a run stores it in UTC
    zone = (assignment.time_zone or f"UTC{moment:%z}").replace("_", " ")
    return f"{write_moment(moment, assignment.language)} ({Notation(assignment.language).literal(zone)})"


def _program_notes(sheet: Sheet) -> list[str]:
    if all(problem.typed_questions for problem in sheet.problems):
        return []
    from bayesdrill.coding.groups import shares_text
    from bayesdrill.coding.program import Program

    lang = sheet.assignment.language
    labels_by_shares: dict[str, list[str]] = {}
    has_groups = False
    for problem in sheet.problems:
        program = problem.variant.exercise
        if not isinstance(program, Program):
            continue
        for asked in problem.variant.questions:
            groups = program.hidden_groups.get(asked.name, ())
            has_groups = has_groups or bool(groups)
            labels_by_shares.setdefault(shares_text(groups, lang), []).append(problem.label(asked))
    if not has_groups or sheet.assignment.program_scoring == "all_or_nothing":
        return [_ALL_OR_NOTHING(lang)]
    literal = Notation(lang).literal
    shares = [f"**{', '.join(labels)}:** {literal(text)}." for text, labels in labels_by_shares.items()]
    return [_BY_GROUPS(lang, shares=" ".join(shares))]


def deadline_note(assignment: Assignment, deadline: datetime) -> str:
    lang = assignment.language
    notation = Notation(lang)
    note = _DUE(lang, moment=course_time(assignment, deadline))
    if assignment.late_penalty:
        note += _PENALTY(lang, percent=notation.percent(exactly(assignment.late_penalty)))
    if assignment.late_days is not None:
        note += _CLOSES(lang, days=assignment.late_days) if assignment.late_days else _NO_LATE_WORK(lang)
    return note
