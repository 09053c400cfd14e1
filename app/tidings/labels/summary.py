"""An extractive summary (Novalist 5.1), from however much prose a dossier has."""

from collections.abc import Sequence

from tidings.labels.coverage import covering_sentences
from tidings.labels.prose import Sentence, cite, opening_spans
from tidings.labels.salience import Prose
from tidings.labels.titles import bare_title
from tidings.model.labels import Citation, Report


def summaries(
    dossiers: Sequence[Prose], headlined: Sequence[Report], words: int
) -> list[list[Citation]]:
    """A dossier without prose is summarised from the report that gave its headline."""
    covering = iter(covering_sentences([prose for prose in dossiers if len(prose) > 1], words))

    def summary(prose: Prose, report: Report) -> list[Citation]:
        if not prose:
            return _without_prose(report, words)
        sentences = next(covering) if len(prose) > 1 else _opening(prose[0], words)
        return [sentence.cited() for sentence in sentences]

    return list(map(summary, dossiers, headlined))


def _opening(sentences: Sequence[Sentence], words: int) -> list[Sentence]:
    """One story's summary is its opening, which its writer made to be read alone."""
    chosen: dict[str, Sentence] = {}
    for sentence in sentences:
        words -= sentence.length
        if chosen and words < 0:
            break
        chosen.setdefault(sentence.text, sentence)
    return list(chosen.values())


def _without_prose(report: Report, words: int) -> list[Citation]:
    """For bare titles, tables and unpunctuated captions."""
    start, end = bare_title(report.title, report.source)
    if start < end:
        return [cite(report, start, end, in_title=True)]
    for start, end in opening_spans(report.text, 10 * words):
        *_, beyond = pieces = report.text[start:end].split(maxsplit=words)
        kept = report.text[start : end - len(beyond) if len(pieces) > words else end].rstrip()
        return [cite(report, start, start + len(kept))]
    return []
