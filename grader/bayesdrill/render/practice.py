"""What practice tells a student, as Markdown for both the terminal and the browser."""

from typing import NamedTuple

from bayesdrill.answers import Verdict
from bayesdrill.authoring.bank import Entry, built_in
from bayesdrill.authoring.topics import topics
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.figures.embeds import escape, table
from bayesdrill.marking.diagnosis import diagnosis_title, explain_mistake, title_in
from bayesdrill.marking.marker import Mark
from bayesdrill.marking.work import CREDITED
from bayesdrill.practice.progress import Progress, Standing
from bayesdrill.render.results.feedback import VERDICTS, verdict_name

_READ_AS = Phrase("Read as {value}.", "Lido como {value}.")
_CHECK_EARLIER = Phrase("The slip is in ({parts}).", "O erro está em ({parts}).")
_COMPARE = Phrase("Compare your answer with this one.", "Compare sua resposta com esta.")
_ANSWER = Phrase("Answer", "Resposta")
_RUBRIC = Phrase("How it would be marked", "Como seria corrigida")
_HEADER = Phrase(
    "topic|parts tried|right at first try|commonest mistake", "tópico|itens feitos|certos de primeira|erro mais comum"
)
_UNSAVED = Phrase("Your progress could not be saved ({why}).", "Não foi possível salvar seu progresso ({why}).")


class TopicRow(NamedTuple):
    """A student's progress in one topic."""

    topic: str
    name: str
    entries: list[Entry]
    standing: Standing
    share: str
    mistake: str


def verdict_markdown(variant: Variant, asked: Question, mark: Mark, *, explained: bool) -> str:
    """A mistake's explanation often gives the answer away, so until `explained` it is only named."""
    lang = variant.lang
    if mark.verdict == Verdict.NEEDS_REVIEW:
        return _COMPARE(lang)
    words = [f"**{verdict_name(mark, lang)}.**"]
    if mark.read_as:
        words.append(_READ_AS(lang, value=escape(mark.read_as)))
    if len(set(mark.entries)) > 1 and set(mark.entries) & set(CREDITED):  # the message speaks only of the others
        entries = [f"{place}: {VERDICTS[verdict](lang).lower()}" for place, verdict in enumerate(mark.entries, 1)]
        words.append("; ".join(entries) + ".")
    if mark.message:
        words.append(escape(mark.message))
    if mark.verdict == Verdict.FOLLOW_THROUGH:
        words.append(_CHECK_EARLIER(lang, parts=", ".join(mark.follows)))
    mistakes = []
    for name in mark.mistakes:
        explanation = explain_mistake(variant, name, asked=asked) if explained else ""
        mistakes.append(f"**{diagnosis_title(variant, asked, name)}.** {explanation}".strip())
    return "\n\n".join([" ".join(words), *mistakes])


def solution_markdown(variant: Variant, asked: Question) -> str:
    lang = variant.lang
    if asked.kind.marked_by == "person":
        return f"{variant.solution(asked)}\n\n**{_RUBRIC(lang)}**\n\n{variant.rubric(asked)}"
    return f"{variant.solution(asked)}\n\n**{_ANSWER(lang)}:** {escape(variant.written_key(asked))}"


def topic_rows(progress: Progress, lang: Lang) -> list[TopicRow]:
    rows = []
    for topic in topics():
        if topic == "programs":
            continue
        entries = [entry for entry in built_in().values() if entry.topic == topic]
        standing = progress.over(entry.id for entry in entries)
        row = TopicRow(
            topic=topic,
            name=topics()[topic].name(lang),
            entries=entries,
            standing=standing,
            share=f"{standing.right / standing.tried:.0%}" if standing.tried else "–",
            mistake=_commonest_mistake(standing, lang),
        )
        rows.append(row)
    return rows


def progress_markdown(progress: Progress, lang: Lang) -> str:
    rows = [(row.name, str(row.standing.tried), row.share, escape(row.mistake)) for row in topic_rows(progress, lang)]
    return table(_HEADER(lang).split("|"), rows, row_headers=True) + unsaved_notice(progress, lang)


def unsaved_notice(progress: Progress, lang: Lang) -> str:
    return escape(_UNSAVED(lang, why=progress.unsaved)) if progress.unsaved else ""


def _commonest_mistake(standing: Standing, lang: Lang) -> str:
    for (exercise, name), _ in standing.mistakes.most_common(1):
        return title_in(built_in()[exercise], name, lang)
    return ""
