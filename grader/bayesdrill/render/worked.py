"""A worked solution of `solve`, for the terminal or as a page."""

from bayesdrill.basics.language import Lang
from bayesdrill.render.markup import to_text
from bayesdrill.render.pages import render_page
from bayesdrill.solving.solution import Solution


def worked_text(solution: Solution, lang: Lang) -> str:
    title = solution.title(lang)
    return f"{title}\n{'=' * len(title)}\n\n{to_text(solution.markdown(lang))}"


def worked_page(solution: Solution, lang: Lang) -> str:
    no_answer = solution.no_answer(lang) if solution.no_answer else None
    working = solution.markdown(lang)
    return render_page("solve/page.html.j2", lang, title=solution.title(lang), working=working, no_answer=no_answer)
