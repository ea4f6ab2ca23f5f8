"""The language of a page that no assignment has set."""

from flask import request

from bayesdrill.basics.language import LANGUAGES, Lang


def browsers_language() -> Lang:
    return "pt" if request.accept_languages.best_match(LANGUAGES) == "pt" else "en"
