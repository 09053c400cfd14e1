"""Sentences that add something to what a reader knows: "what is new", and the chronology."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

from msgspec import Struct

from tidings.labels.arrays import listed
from tidings.labels.prose import Sentence, statements
from tidings.labels.representatives import by_day, in_main_language, oldest_first, representatives
from tidings.labels.terms import opening_terms, sentence_terms
from tidings.labels.titles import bare_title
from tidings.model.labels import ChronologyEntry, Citation, Report

# A follow-up says what is new first, then retells the rest.
OPENING, OPENING_SENTENCES = 700, 3  # characters, and sentences
REPORTS_PER_SENTENCE = 3
# Less than this is the same news in other words.
NEW_SHARE = 0.25
NEW_TERMS = 3
KNOWN_TERMS = 60  # of each report; deep in a long story, nearly every word occurs
SENTENCES_PER_DAY = 2
BUSY_DAY = 3  # reports; a quieter day gets one sentence

Read = Mapping[int, list[Sentence]]  # the sentences of those reports that have been split already


class _Offer(Struct, gc=False):
    sentence: Sentence
    said: set[int]  # its terms, but for stop words


class _Choice:
    """Up to `most` sentences are to be chosen from the openings of a few of these reports."""

    __slots__ = ("every_report", "most", "offers", "reports")

    def __init__(self, reports: Sequence[Report], most: int, read: Read) -> None:
        self.every_report, self.most = reports, most
        self.reports = representatives(reports, REPORTS_PER_SENTENCE * most)
        openings = (sentence for report in self.reports for sentence in _opening(report, read))
        self.offers = [_Offer(sentence, set()) for sentence in openings]


def what_is_new(read: Sequence[Report], unread: Sequence[Report], most: int = 4) -> list[Citation]:
    """Up to `most` sentences of the unread reports, oldest first; none if they only repeat."""
    if not unread:
        return []
    choice = _Choice(in_main_language(oldest_first(unread)), most, {})
    _find_terms(choice.offers)
    return _additions(choice, set(chain.from_iterable(map(opening_terms, read))))


def chronologies(dossiers: Iterable[tuple[Sequence[Report], Read]]) -> list[list[ChronologyEntry]]:
    """What each day added to the days before. A dossier's reports: one language, oldest first."""
    days = [_days_of(reports, read) for reports, read in dossiers]
    _find_terms([offer for its in days for day in its for offer in day.offers])
    return list(map(_chronology, days))


def _days_of(reports: Sequence[Report], read: Read) -> list[_Choice]:
    if reports[0].day == reports[-1].day:
        return []
    return [
        _Choice(of_day, SENTENCES_PER_DAY if len(of_day) >= BUSY_DAY else 1, read)
        for of_day in by_day(reports)
    ]


def _find_terms(offers: Sequence[_Offer]) -> None:
    texts = sentence_terms([offer.sentence for offer in offers])
    said = listed(*texts.where(texts.terms > 0), len(offers))
    for offer, terms in zip(offers, said, strict=True):
        offer.said.update(terms)


def _chronology(days: Sequence[_Choice]) -> list[ChronologyEntry]:
    entries = []
    known: set[int] = set()
    for day in days:
        if sentences := _additions(day, known):
            entries.append(ChronologyEntry(day.reports[0].day, sentences))
        for report in representatives(day.every_report, REPORTS_PER_SENTENCE):
            known.update(opening_terms(report, KNOWN_TERMS))
    return entries if len(entries) > 1 else []


def _additions(choice: _Choice, known: set[int]) -> list[Citation]:
    """Greedily, the sentences whose unknown words most of the reports share. Adds to `known`."""
    offers = choice.offers
    support = Counter(chain(*[opening_terms(report, KNOWN_TERMS) for report in choice.reports]))

    def merit(offer: _Offer) -> float:
        news = sum(map(support.get, offer.said - known, repeat(0)))
        return float(news / len(offer.said) ** 0.5 / (1 + offer.sentence.position))

    chosen: list[Sentence] = []
    while len(chosen) < choice.most:
        offers = [offer for offer in offers if _adds(offer.said, known)]
        if not offers:
            break
        best = max(offers, key=merit)
        chosen.append(best.sentence)
        known |= best.said
    chosen.sort(key=lambda each: (each.report.day, each.position, each.report.id))
    return [sentence.cited() for sentence in chosen]


def _adds(said: set[int], known: set[int]) -> bool:
    return len(said - known) >= max(NEW_TERMS, NEW_SHARE * len(said))


def _opening(report: Report, read: Read) -> list[Sentence]:
    """The first sentences or, for want of any, the title."""
    sentences = read[report.id] if report.id in read else list(statements(report, OPENING))
    if sentences:
        return sentences[:OPENING_SENTENCES]
    start, end = bare_title(report.title, report.source)
    text = report.title[start:end]
    return [Sentence(report, start, end, text, len(text.split()), 0, in_title=True)]
