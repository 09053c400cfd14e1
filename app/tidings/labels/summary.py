"""An extractive summary (Novalist 5.1).

Each report votes for the words and word pairs of its sentences, by their salience. The summary is
the set of sentences that covers the most votes within the limit; what is covered counts once, so
repeating it gains nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from tidings.labels.prose import Sentence, cite, opening_spans
from tidings.labels.salience import Content, contents, pairs_of, salience
from tidings.labels.terms import terms_in
from tidings.labels.titles import LONGEST_TITLE, bare_title
from tidings.model.labels import Citation, Report

WORD_WEIGHT = 0.4  # of a single word, against a pair
TITLE_VOTE = 0.4  # about half that of a salient sentence
LENGTH_COST = 0.7  # the exponent of length when the next sentence is chosen; 1 favours scraps
REPEATS = 0.65  # a sentence with this share of its words in one chosen sentence says it again
SHORTLIST = 24  # sentences
OPENINGS = 4  # first sentences tried


def summary(reports: Sequence[Sequence[Sentence]], words: int) -> list[Citation]:
    """At most `words` words from these reports' sentences, unless no sentence is that short."""
    language = reports[0][0].report.analysis.language
    by_report = [contents(sentences, language) for sentences in reports]
    flat = list(chain.from_iterable(by_report))
    weights = _votes(flat, salience(by_report))
    _add_titles(weights, [sentences[0].report for sentences in reports])
    offers = [_Offer(content, weights) for content in flat]
    offers.sort(key=lambda offer: -offer.worth)
    fitting = [offer for offer in offers if offer.length <= words][:SHORTLIST] or offers[:1]
    # Only a story's own opening introduces the event to a reader who knows nothing yet.
    openings = [offer for offer in fitting if offer.sentence.position == 0] or fitting
    tried = OPENINGS if sum(offer.length for offer in fitting) > words else 1
    attempts = (_complete(first, fitting, weights, words) for first in openings[:tried])
    _, chosen = max(attempts, key=lambda attempt: attempt[0])
    return [each.cited() for each in _in_reading_order(chosen, fitting)]


def lone_summary(sentences: Sequence[Sentence], words: int) -> list[Citation]:
    """One story's summary is its opening, which its writer made to be read alone."""
    chosen = [sentences[0].cited()]
    room = words - sentences[0].length
    for sentence in sentences[1:]:
        if (room := room - sentence.length) < 0:
            break
        if all((cited := sentence.cited()).text != each.text for each in chosen):
            chosen.append(cited)
    return chosen


def summary_without_prose(report: Report, words: int) -> list[Citation]:
    """For bare titles, tables and unpunctuated captions."""
    start, end = bare_title(report.title, report.source)
    if start < end:
        return [cite(report, start, end, in_title=True)]
    for start, end in opening_spans(report.text, 10 * words):
        *_, beyond = pieces = report.text[start:end].split(maxsplit=words)
        kept = report.text[start : end - len(beyond) if len(pieces) > words else end].rstrip()
        return [cite(report, start, start + len(kept))]
    return []


class _Offer:
    __slots__ = ("concepts", "gain", "length", "sentence", "terms", "worth")

    def __init__(self, content: Content, weights: dict[int, float]) -> None:
        self.sentence, self.terms = content.sentence, content.terms
        self.length = content.sentence.length
        self.concepts: set[int] = content.terms | content.pairs
        self.gain = sum(map(weights.__getitem__, self.concepts))
        self.worth = self.gain / self.length**LENGTH_COST


def _votes(flat: list[Content], saliences: list[float]) -> dict[int, float]:
    by_report: dict[int, dict[int, float]] = defaultdict(dict)
    # In rising order, so that a report's vote is that of its best sentence with the concept.
    for vote, each in sorted(zip(saliences, flat, strict=True), key=lambda pair: pair[0]):
        ballot = by_report[each.sentence.report.id]
        ballot.update(dict.fromkeys(each.pairs, vote))
        ballot.update(dict.fromkeys(each.terms, vote * WORD_WEIGHT))
    totals, *others = by_report.values()
    for ballot in others:
        totals |= ballot | {each: ballot[each] + totals[each] for each in ballot.keys() & totals}
    return totals


def _add_titles(weights: dict[int, float], reports: Sequence[Report]) -> None:
    """A title is its writer's own summary, and so has a vote too."""
    for report in reports:
        terms = terms_in(report.analysis.language).of(report.title[:LONGEST_TITLE].split())
        for pair in pairs_of(terms) & weights.keys():
            weights[pair] += TITLE_VOTE
        for term in weights.keys() & terms:
            weights[term] += TITLE_VOTE * WORD_WEIGHT


def _complete(
    first: _Offer, offers: list[_Offer], weights: dict[int, float], words: int
) -> tuple[float, list[_Offer]]:
    """Greedy budgeted coverage from one first sentence: the votes covered, and the sentences."""
    gains = {offer: offer.gain for offer in offers}
    covered: set[int] = set()
    chosen, total, best = [], 0.0, first
    while True:
        chosen.append(best)
        total += gains.pop(best)
        words -= best.length
        fresh = best.concepts - covered
        covered |= fresh
        gains = {
            offer: gain - sum(map(weights.__getitem__, offer.concepts & fresh))
            for offer, gain in gains.items()
            if offer.length <= words and not _repeats(offer.terms, best.terms)
        }
        if not gains:
            return total, chosen
        best = max(gains, key=lambda offer: gains[offer] / offer.length**LENGTH_COST)


def _repeats(terms: set[int], other: set[int]) -> bool:
    return len(terms & other) >= REPEATS * min(len(terms), len(other))


def _in_reading_order(chosen: list[_Offer], offers: list[_Offer]) -> list[Sentence]:
    """An opening first; then by the day it was first said, and by its depth in its story."""

    def first_said(offer: _Offer) -> int:
        day = offer.sentence.report.day
        earlier = (each for each in offers if each.sentence.report.day < day)
        return min(
            (each.sentence.report.day for each in earlier if _repeats(each.terms, offer.terms)),
            default=day,
        )

    chosen.sort(key=lambda offer: (first_said(offer), offer.sentence.position, -offer.worth))
    sentences = [offer.sentence for offer in chosen]
    opening = min(sentences, key=lambda sentence: sentence.position > 0)
    return [opening, *(sentence for sentence in sentences if sentence is not opening)]
