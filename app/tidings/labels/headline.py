"""A dossier's headline (Novalist 5.2).

As in the paper, titles and each report's best sentence form a pool whose commonest word is the
trigger, and the noun phrases around it are candidates. So are the titles and the clauses cut from
them. The pool also says how likely an editor is to use each word; a linear model then ranks the
candidates by their expected overlap with that editor's headline, and by their form.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from math import exp, log
from operator import mul
from typing import NamedTuple

import msgspec

from tidings.labels.clauses import Clause, Cut, clauses, word_of
from tidings.labels.collection import Collection, prior_share
from tidings.labels.noun_phrases import phrases_around
from tidings.labels.prose import Sentence, cite, opening_spans, statements
from tidings.labels.terms import terms_in
from tidings.labels.titles import bare_title
from tidings.labels.usage import EITHER, PROPER_NOUN, VERB, shipped_data
from tidings.model.labels import Citation, Report
from tidings.text.casing import is_shouted

IDEAL_WORDS = 7  # what fits a lane of the timeline
LONGEST_TITLE = 14  # words; a lone story's title is cut only if it is longer
LONGEST_HEADLINE = 200  # characters
LEAD = 600  # characters in which a story's first sentence is looked for
# A new headline must be this much better, in expected overlap, to replace the one readers know.
MARGIN = 0.06

_VAGUE = frozenset(["i", "we", "you", "your", "our", "my", "he", "she", "they", "it", "this", "here", "why", "how", "what"])


class Ranker(msgspec.Struct):
    """Written by training/fit_headlines.py."""

    words: list[float]  # logistic regression over `word_features`
    candidates: list[float]  # linear regression over `candidate_features`


class Candidate(NamedTuple):
    report: Report
    clause: Clause
    in_title: bool

    @property
    def text(self) -> str:
        whole = self.report.title if self.in_title else self.report.text
        return whole[self.clause.start : self.clause.end]

    def cited(self) -> Citation:
        return cite(self.report, self.clause.start, self.clause.end, self.in_title)


class Pool:
    """The titles and lead sentences of a dossier's reports."""

    def __init__(self, reports: Sequence[Report], leads: Sequence[Sentence]) -> None:
        self.language = reports[0].analysis.language
        self.terms = terms_in(self.language)
        self.leads = leads
        self.titles = [each for report in reports if (each := _title(report))]
        in_titles = [set(self.terms.of(title.text.split())) for title in self.titles]
        in_leads = [set(self.terms.of(lead.pieces)) for lead in leads]
        self.in_titles = Counter(chain.from_iterable(in_titles or in_leads))
        self.in_leads = Counter(chain.from_iterable(in_leads or in_titles))
        self.title_count = len(in_titles or in_leads)
        self.lead_count = len(in_leads or in_titles)

    def trigger(self) -> int:
        """The term that most titles and leads have."""
        terms = (term for term in self.in_titles if term > 0)
        return max(terms, key=lambda term: self.in_titles[term] + self.in_leads[term], default=0)

    def candidates(self) -> Iterator[Candidate]:
        trigger = self.trigger()
        spans = [(title.report, *title.clause[:2], True) for title in self.titles]
        if len(self.titles) < len(self.leads):
            untitled = (lead for lead in self.leads if not lead.report.title)
            spans += [(lead.report, lead.start, lead.end, False) for lead in untitled]
        for report, start, end, in_title in spans:
            text = report.title if in_title else report.text
            end = end if in_title else _before_full_stop(text, end)
            found = clauses(text, start, end, self.language)
            for clause in chain(found, phrases_around(trigger, text, start, end, self.terms)):
                if clause.end - clause.start <= LONGEST_HEADLINE:
                    yield Candidate(report, clause, in_title)

    def word_features(self, term: int, piece: str, collection: Collection) -> list[float]:
        word = word_of(piece)
        in_titles = self.in_titles[term] / self.title_count
        in_leads = self.in_leads[term] / self.lead_count
        if term < 0:
            share = prior_share(word.lower, self.language)
            is_article = word.lower in ("a", "an", "the")
            return [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, in_titles, in_leads, share, is_article]
        rarity = -log(collection.share(term, prior_share(word.lower, self.language), self.language))
        return [
            *(1, in_titles, in_titles**2, in_leads, in_leads > 0, rarity / 10),
            *(word.kind in (VERB, EITHER), word.kind == PROPER_NOUN, word.lower[:1].isdigit()),
            *(0, 0, 0, 0, 0),
        ]


def headline(
    reports: Sequence[Report],
    leads: Sequence[Sentence],
    collection: Collection,
    previous: Citation | None = None,
) -> Citation:
    """`previous` stays if its report is among these and nothing is clearly better."""
    pool = Pool(reports, leads)
    ranker = _ranker()
    candidates = list(pool.candidates())
    if not candidates:
        return lone_headline(reports[0], leads[:1])
    chances = word_chances(pool, candidates, collection, ranker.words)

    def merit(candidate: Candidate) -> float:
        features = candidate_features(candidate, pool, chances)
        is_known = previous is not None and candidate.text == previous.text
        return sum(map(mul, features, ranker.candidates)) + MARGIN * is_known

    return max(candidates, key=merit).cited()


def word_chances(
    pool: Pool, candidates: Sequence[Candidate], collection: Collection, weights: list[float]
) -> dict[int, float]:
    """For each term, the probability that an editor's headline has it."""
    return {
        term: 1 / (1 + exp(-sum(map(mul, pool.word_features(term, piece, collection), weights))))
        for term, piece in pieces_by_term(pool, candidates).items()
    }


def pieces_by_term(pool: Pool, candidates: Sequence[Candidate]) -> dict[int, str]:
    pieces = dict.fromkeys(piece for each in candidates for piece in each.text.split())
    return {term: piece for piece in pieces for term in pool.terms[piece]}


def candidate_features(candidate: Candidate, pool: Pool, chances: dict[int, float]) -> list[float]:
    text, cut = candidate.text, candidate.clause.cut
    pieces = text.split()
    terms = pool.terms.of(pieces)
    expected_overlap = sum(map(chances.__getitem__, set(terms)))
    return [
        2 * expected_overlap / (len(terms) + IDEAL_WORDS),
        max(len(terms) - IDEAL_WORDS - 2, 0),
        max(5 - len(terms), 0),
        *(cut == Cut.PART, cut == Cut.CLAUSE, cut == Cut.PHRASE, cut == Cut.NOUN_PHRASE),
        not candidate.clause.has_verb,
        "?" in text,
        ":" in text,
        text[0] in "'‘\"“",
        not _VAGUE.isdisjoint(text.lower().split()),
        is_shouted(text) or "\ufffd" in text,
    ]


def lone_headline(report: Report, leads: Sequence[Sentence]) -> Citation:
    """The headline of a dossier of one report: its title, or the main clause of its lead."""
    start, end = bare_title(report.title, report.source)
    in_title = start < end
    text = report.title if in_title else report.text
    if not in_title:
        first = next(opening_spans(text, LEAD), (0, 0)) if not leads else leads[0][1:3]
        start, end = first[0], _before_full_stop(text, first[1])
        if start >= end:  # nothing but "LIVE:", say
            return cite(report, 0, min(len(report.title), LONGEST_HEADLINE), True)
    if len(text[start:end].split()) > LONGEST_TITLE:
        found = clauses(text, start, end, report.analysis.language)
        start, end, *_ = min(found, key=lambda clause: _awkwardness(text, clause))
    if end - start > LONGEST_HEADLINE:
        limit = start + LONGEST_HEADLINE
        end = max(text.rfind(" ", start, limit), 0) or limit
    return cite(report, start, end, in_title)


def _awkwardness(text: str, clause: Clause) -> float:
    """A sentence is wordier than a title, and a cut too early loses the event."""
    excess = len(text[clause.start : clause.end].split()) - 12
    return (excess if excess > 0 else -1.5 * excess) + 3 * (clause.cut == Cut.PHRASE)


def lead_of(report: Report) -> list[Sentence]:
    """The first sentence that stands alone, if there is one."""
    first = next(statements(report, LEAD), None)
    return [first] if first else []


def _title(report: Report) -> Candidate | None:
    start, end = bare_title(report.title, report.source)
    return Candidate(report, Clause(start, end, Cut.NONE, True), True) if start < end else None


def _before_full_stop(text: str, end: int) -> int:
    is_full_stop = text[end - 1 : end] in (".", "。") and text[end - 3 : end - 2] != "."
    return end - is_full_stop


@cache
def _ranker() -> Ranker:
    return msgspec.json.decode(shipped_data("headlines.json"), type=Ranker)
