"""All the labels of dossiers."""

from collections.abc import Sequence

from tidings.labels.collection import Collection
from tidings.labels.headline import headline, lead_of, lone_headline
from tidings.labels.keywords import keywords
from tidings.labels.names import dossier_names
from tidings.labels.novelty import chronology
from tidings.labels.prose import Sentence, statements
from tidings.labels.representatives import in_main_language, representatives
from tidings.labels.summary import lone_summary, summary, summary_without_prose
from tidings.labels.topics import topics
from tidings.model.labels import Citation, Labels, Report
from tidings.model.thesaurus import Thesaurus

# More reports than these change the labels little, and the work stays the same for any size.
SUMMARISED_REPORTS = 10
SAMPLED_REPORTS = 24  # for the headline, keywords and topics
SUMMARISED_CHARACTERS = 3000  # of each of a few reports; with more, less of each is read
ALL_SUMMARISED_CHARACTERS = 18_000
CHARACTERS_PER_WORD = 8  # with room for datelines, captions and a last sentence that is cut off

Dossier = tuple[Sequence[Report], Citation | None]  # at least one report; the previous headline


def describe(
    dossiers: Sequence[Dossier], collection: Collection, thesaurus: Thesaurus, words: int = 100
) -> list[Labels]:
    """Label each dossier. None depends on the others, nor on the order of its reports.

    With `words=0` there is no summary and no chronology, which saves about half the work.
    """
    if not dossiers:
        return []
    labelled = [
        _describe_lone(reports[0], collection, words)
        if len(reports) == 1
        else _describe(reports, previous, collection, words)
        for reports, previous in dossiers
    ]
    samples = [[report.analysis for report in sample] for _, sample in labelled]
    for (labels, _), paths in zip(labelled, topics(samples, thesaurus), strict=True):
        labels.topics = paths
    return [labels for labels, _ in labelled]


def _describe_lone(
    report: Report, collection: Collection, words: int
) -> tuple[Labels, list[Report]]:
    names = dossier_names([report])
    sentences = list(statements(report, max(words, 70) * CHARACTERS_PER_WORD))
    labels = Labels(
        headline=lone_headline(report, sentences),
        names=names,
        keywords=keywords([report], collection, names),
        topics=[],
        summary=_summary([report], [sentences], words),
        chronology=[],
    )
    return labels, [report]


def _describe(
    every_report: Sequence[Report], previous: Citation | None, collection: Collection, words: int
) -> tuple[Labels, list[Report]]:
    reports = in_main_language(every_report)
    sample = representatives(reports, SAMPLED_REPORTS)
    summarised = representatives(sample, SUMMARISED_REPORTS) if words else []
    characters = min(SUMMARISED_CHARACTERS, ALL_SUMMARISED_CHARACTERS // (len(summarised) or 1))
    characters = max(characters, words * CHARACTERS_PER_WORD)
    sentences = {report.id: list(statements(report, characters)) for report in summarised}

    contenders = sample
    if previous and all(report.id != previous.story for report in sample):
        contenders = sample + [report for report in reports if report.id == previous.story]
    leads = [
        lead
        for report in contenders
        for lead in (sentences[report.id][:1] if report.id in sentences else lead_of(report))
    ]
    names = dossier_names(sorted(every_report, key=lambda report: (report.day, report.id)))
    chosen = headline(contenders, leads, previous)
    labels = Labels(
        headline=chosen,
        names=names,
        keywords=keywords(sample, collection, names),
        topics=[],
        summary=_summary(
            sorted(sample, key=lambda report: report.id != chosen.story),
            list(sentences.values()),
            words,
        ),
        chronology=chronology(reports, sentences) if words else [],
    )
    return labels, sample


def _summary(
    reports: Sequence[Report], sentences: list[list[Sentence]], words: int
) -> list[Citation]:
    if not words:
        return []
    with_prose = [each for each in sentences if each]
    if len(with_prose) > 1:
        return summary(with_prose, words)
    if with_prose:
        return lone_summary(with_prose[0], words)
    return summary_without_prose(reports[0], words)
