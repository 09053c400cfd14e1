"""Sentences that add something to what a reader knows: "what is new", and the chronology."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from tidings.labels.prose import Sentence, statements
from tidings.labels.representatives import by_day, in_main_language, oldest_first, representatives
from tidings.labels.terms import opening_terms, terms_in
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


def what_is_new(read: Sequence[Report], unread: Sequence[Report], most: int = 4) -> list[Citation]:
    """Up to `most` sentences of the unread reports, oldest first; none if they only repeat."""
    if not unread:
        return []
    known = set(chain.from_iterable(map(opening_terms, read)))
    return _additions(in_main_language(oldest_first(unread)), known, most, {})


def chronology(
    reports: Sequence[Report], read: Mapping[int, list[Sentence]]
) -> list[ChronologyEntry]:
    """What each day added to the days before. The reports are of one language, oldest first.

    `read` holds the sentences of those reports that have been split already.
    """
    if reports[0].day == reports[-1].day:
        return []
    entries = []
    known: set[int] = set()
    for day, of_day in by_day(reports):
        most = SENTENCES_PER_DAY if len(of_day) >= BUSY_DAY else 1
        if sentences := _additions(of_day, known, most, read):
            entries.append(ChronologyEntry(day, sentences))
        for report in representatives(of_day, REPORTS_PER_SENTENCE):
            known.update(opening_terms(report, KNOWN_TERMS))
    return entries if len(entries) > 1 else []


def _additions(
    reports: Sequence[Report], known: set[int], most: int, read: Mapping[int, list[Sentence]]
) -> list[Citation]:
    """Greedily, the sentences whose unknown words most of these reports share. Adds to `known`."""
    reports = representatives(reports, REPORTS_PER_SENTENCE * most)
    terms = terms_in(reports[0].analysis.language)
    offers = [
        (sentence, {term for term in terms.of(sentence.text) if term > 0})
        for report in reports
        for sentence in _opening(report, read)
    ]
    support = Counter(chain.from_iterable(opening_terms(report, KNOWN_TERMS) for report in reports))

    def merit(offer: tuple[Sentence, set[int]]) -> float:
        sentence, said = offer
        news = sum([support[term] for term in said - known])
        return float(news / len(said) ** 0.5 / (1 + sentence.position))

    chosen: list[Sentence] = []
    while len(chosen) < most:
        offers = [offer for offer in offers if _adds(offer[1], known)]
        if not offers:
            break
        sentence, said = max(offers, key=merit)
        chosen.append(sentence)
        known |= said
    chosen.sort(key=lambda each: (each.report.day, each.position, each.report.id))
    return [sentence.cited() for sentence in chosen]


def _adds(said: set[int], known: set[int]) -> bool:
    return len(said - known) >= max(NEW_TERMS, NEW_SHARE * len(said))


def _opening(report: Report, read: Mapping[int, list[Sentence]]) -> list[Sentence]:
    """The first sentences or, for want of any, the title."""
    sentences = read[report.id] if report.id in read else list(statements(report, OPENING))
    if sentences:
        return sentences[:OPENING_SENTENCES]
    start, end = bare_title(report.title, report.source)
    text = report.title[start:end]
    return [Sentence(report, start, end, text, len(text.split()), 0, in_title=True)]
