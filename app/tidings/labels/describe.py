"""All the labels of dossiers."""

from collections.abc import Sequence

from tidings.labels.collection import Collection
from tidings.labels.headline import headlines, lead_of, lone_headline
from tidings.labels.keywords import keywords
from tidings.labels.names import dossier_names
from tidings.labels.novelty import chronologies
from tidings.labels.pool import Pool
from tidings.labels.prose import statements
from tidings.labels.representatives import in_main_language, oldest_first, representatives
from tidings.labels.summary import summaries
from tidings.labels.topics import topics
from tidings.model.labels import Citation, Labels, Report
from tidings.model.thesaurus import Thesaurus

# More reports than these change the labels little, and the work stays the same for any size.
SUMMARISED_REPORTS = 10
SAMPLED_REPORTS = 24  # for the headline, keywords and topics
SUMMARISED_CHARACTERS = 3000  # of each of a few reports; with more, less of each is read
ALL_SUMMARISED_CHARACTERS = 18_000
LONE_CHARACTERS = 560  # of a dossier's only report: at least its lead
CHARACTERS_PER_WORD = 8  # with room for datelines, captions and a last sentence that is cut off

Dossier = tuple[Sequence[Report], Citation | None]  # at least one report; the previous headline


def describe(
    dossiers: Sequence[Dossier], collection: Collection, thesaurus: Thesaurus, words: int = 100
) -> list[Labels]:
    """Label each dossier. None depends on the others, nor on the order of its reports.

    Each kind of label is made for all at once, so a few hundred dossiers a call are the cheapest.
    With `words=0` there is no summary and no chronology, which saves about half the work.
    """
    if not dossiers:
        return []
    readings = [_Reading(reports, previous, words) for reports, previous in dossiers]
    samples = [each.sample for each in readings]
    chosen = _headlines(readings)
    names = [dossier_names(each.every_report) for each in readings]
    return list(
        map(
            Labels,
            chosen,
            names,
            keywords(samples, names, collection),
            topics([[report.analysis for report in sample] for sample in samples], thesaurus),
            _summaries(readings, chosen, words),
            chronologies((each.reports, each.sentences) for each in readings)
            if words
            else ([] for _ in readings),
        )
    )


class _Reading:
    """The reports that a dossier is labelled from, and the sentences of those that are read."""

    __slots__ = ("every_report", "is_lone", "previous", "reports", "sample", "sentences")

    def __init__(self, reports: Sequence[Report], previous: Citation | None, words: int) -> None:
        self.previous, self.is_lone = previous, len(reports) == 1
        if self.is_lone:
            self.every_report = self.reports = self.sample = read = reports
            characters = LONE_CHARACTERS
        else:
            self.every_report = oldest_first(reports)
            self.reports = in_main_language(self.every_report)
            self.sample = representatives(self.reports, SAMPLED_REPORTS)
            read = representatives(self.sample, SUMMARISED_REPORTS) if words else []
            characters = min(SUMMARISED_CHARACTERS, ALL_SUMMARISED_CHARACTERS // (len(read) or 1))
        characters = max(characters, words * CHARACTERS_PER_WORD)
        self.sentences = {report.id: list(statements(report, characters)) for report in read}

    def pool(self) -> Pool:
        """That of the sample, and of the report that gave the previous headline."""
        reports, read = list(self.sample), self.sentences
        if self.previous and all(report.id != self.previous.story for report in reports):
            reports += [report for report in self.reports if report.id == self.previous.story]
        leads = [read[each.id][:1] if each.id in read else lead_of(each) for each in reports]
        return Pool(reports, [lead for its in leads for lead in its])


def _headlines(readings: Sequence[_Reading]) -> list[Citation]:
    several = [each for each in readings if not each.is_lone]
    ranked = iter(headlines([each.pool() for each in several], [each.previous for each in several]))
    return [
        lone_headline(each.sample[0], *each.sentences.values()) if each.is_lone else next(ranked)
        for each in readings
    ]


def _summaries(
    readings: Sequence[_Reading], chosen: Sequence[Citation], words: int
) -> list[list[Citation]]:
    if not words:
        return [[] for _ in readings]
    prose = [list(filter(None, each.sentences.values())) for each in readings]
    headlined = [
        next((report for report in each.sample if report.id == headline.story), each.sample[0])
        for each, headline in zip(readings, chosen, strict=True)
    ]
    return summaries(prose, headlined, words)
