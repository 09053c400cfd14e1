"""A dossier's headline (Novalist 5.2).

As in the paper, titles and each report's best sentence form a pool whose commonest word is the
trigger, and the noun phrases around it are candidates. So are the titles and the clauses cut from
them. The pool also says how likely an editor is to use each word; a linear model then ranks the
candidates by their expected overlap with that editor's headline, and by their form.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import exp
from operator import mul
from typing import NamedTuple

import msgspec

from tidings.labels.clauses import Clause, Cut, clauses, without_role
from tidings.labels.grammar import EVENTS
from tidings.labels.noun_phrases import phrases_around
from tidings.labels.pool import Line, Pool
from tidings.labels.prose import Sentence, cite, opening_spans, statements
from tidings.labels.titles import bare_title
from tidings.labels.usage import shipped_data, word_set
from tidings.model.labels import Citation, Report
from tidings.text.casing import is_shouted

IDEAL_WORDS = 7  # what fits a lane of the timeline
LONGEST_TITLE = 14  # words; a lone story's title is cut only if it is longer
IDEAL_CLAUSE = 12  # words; a sentence is wordier than a title, and an early cut loses the event
LONGEST_HEADLINE = 280  # characters; only a sentence that allows no cut comes near it
CLIPPED_HEADLINE = 100  # characters, of speech or a table that has no sentences
LEAD = 600  # characters in which a story's first sentence is looked for
CONTENDERS = 4  # titles that candidates are cut from
CLAUSES_PER_LEAD = 2
WIDE_DOSSIER = 10  # reports
# In expected overlap: how much better a headline must be to replace the one that readers know,
# and what a flaw costs.
MARGIN, FLAW = 0.06, 0.03

_VAGUE = word_set("i we you your our my he she they it this here why how what")


class Ranker(msgspec.Struct):
    """Written by training/fit_headlines.py."""

    words: list[float]  # logistic regression over `Pool.word_features`
    candidates: list[float]  # linear regression over `candidate_features`


class Candidate(NamedTuple):
    text: str
    line: Line
    clause: Clause


def headline(
    reports: Sequence[Report], leads: Sequence[Sentence], previous: Citation | None = None
) -> Citation:
    """`previous` stays while its report is among these and nothing is clearly better."""
    pool = Pool(reports, leads)
    lines = pool.central_lines(CONTENDERS)
    if previous and all(line.report.id != previous.story for line in lines):
        lines = lines + [line for line in pool.lines if line.report.id == previous.story]
    found = list(candidates(pool, lines))
    if not found:
        return lone_headline(reports[0], [])
    ranker = _ranker()
    chances = word_chances(pool, found, ranker.words)

    def merit(candidate: Candidate) -> float:
        overlap: float = sum(
            map(mul, candidate_features(candidate, pool, chances), ranker.candidates)
        )
        is_known = previous is not None and candidate.text == previous.text
        return overlap + MARGIN * is_known - FLAW * _flaws(candidate)

    _, line, clause = max(found, key=merit)
    return cite(line.report, clause.start, clause.end, line.in_title)


def candidates(pool: Pool, lines: Sequence[Line]) -> Iterator[Candidate]:
    trigger = pool.trigger()
    # "Yemen raid" serves a dossier too wide for any one title, but is too little for a small one.
    shortest = 2 if len(pool.reports) >= WIDE_DOSSIER else 4
    for line in lines:
        text, start = line.whole, line.start
        end = line.end if line.in_title else _before_full_stop(text, line.end)
        found = list(clauses(text, start, end, pool.language))
        if not line.in_title:  # of a sentence's many clauses, only the likelier lengths
            found = sorted(found, key=lambda clause: _awkwardness(text, clause))[:CLAUSES_PER_LEAD]
        if pool.language == "en":
            if people := [each for each in _people(line.report) if f" {each} " in line.text]:
                found += [short for each in found for short in without_role(text, each, people)]
            found += phrases_around(trigger, text, start, end, pool.terms, shortest)
        for clause in found:
            span = text[clause.start : clause.end]
            if len(span) <= LONGEST_HEADLINE and pool.terms.of(span.split()):
                yield Candidate(span, line, clause)


def word_chances(pool: Pool, found: Sequence[Candidate], weights: list[float]) -> dict[int, float]:
    """For each term of the candidates, the probability that an editor's headline has it."""
    return {
        term: 1 / (1 + exp(-sum(map(mul, features, weights))))
        for term, features in pool.word_features([each.text for each in found]).items()
    }


def candidate_features(candidate: Candidate, pool: Pool, chances: dict[int, float]) -> list[float]:
    text, cut = candidate.text, candidate.clause.cut
    terms = pool.terms.of(text.split())
    expected_overlap = sum([chances.get(term, 0) for term in set(terms)])
    return [
        2 * expected_overlap / (len(terms) + IDEAL_WORDS),
        max(len(terms) - IDEAL_WORDS - 2, 0),
        *(cut == Cut.PART, cut == Cut.CLAUSE, cut == Cut.PHRASE, cut == Cut.NOUN_PHRASE),
        ":" in text,
        text[0] in "'‘\"“",
        not _VAGUE.isdisjoint(text.lower().split()),
    ]


def _flaws(candidate: Candidate) -> int:
    """What overlap with an editor's words does not show, but a reader minds."""
    text = candidate.text
    names_no_event = not candidate.clause.has_verb and EVENTS.isdisjoint(text.lower().split())
    return names_no_event + ("?" in text) + is_shouted(text) + ("\ufffd" in text)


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
        limit = start + CLIPPED_HEADLINE
        end = max(text.rfind(" ", start, limit), 0) or limit
    return cite(report, start, end, in_title)


def _awkwardness(text: str, clause: Clause) -> float:
    excess = len(text[clause.start : clause.end].split()) - IDEAL_CLAUSE
    return (excess if excess > 0 else -1.5 * excess) + 3 * (clause.cut == Cut.PHRASE)


def lead_of(report: Report) -> list[Sentence]:
    """The first sentence that stands alone, if there is one."""
    first = next(statements(report, LEAD), None)
    return [first] if first else []


def _people(report: Report) -> list[str]:
    """The full names and surnames of the first people in the story."""
    names = [name.text for name in report.analysis.names[:6] if name.type == "person"]
    return list(dict.fromkeys(form for name in names for form in (name, _surname(name))))


def _surname(name: str) -> str:
    """Only in a name of two words is it sure which part is the surname."""
    words = name.split()
    return words[1] if len(words) == 2 and "-" not in name and len(words[0]) > 3 else name


def _before_full_stop(text: str, end: int) -> int:
    is_full_stop = text[end - 1 : end] in (".", "。") and text[end - 3 : end - 2] != "."
    return end - is_full_stop


@cache
def _ranker() -> Ranker:
    return msgspec.json.decode(shipped_data("headlines.json"), type=Ranker)
