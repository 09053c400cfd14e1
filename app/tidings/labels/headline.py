"""A dossier's headline (Novalist 5.2).

As in the paper, titles and each report's best sentence form a pool whose commonest words are the
triggers, and the noun phrases around those are candidates. So are the titles and the clauses cut
from them. The pool also says how likely an editor is to use each word; a linear model then ranks
the candidates by their expected overlap with that editor's headline, and by their form.
"""

import re
from collections.abc import Sequence
from functools import cache
from math import exp, log
from operator import mul
from typing import NamedTuple

import msgspec

from tidings.labels.clauses import REPORTING, Clause, Cut, before_full_stop, clauses, without_role
from tidings.labels.grammar import EVENTS
from tidings.labels.noun_phrases import event_phrases
from tidings.labels.pool import Line, Pool
from tidings.labels.prose import Sentence, cite, opening_spans, statements
from tidings.labels.titles import bare_title
from tidings.labels.usage import shipped_data, word_set
from tidings.model.labels import Citation, Report
from tidings.text.casing import is_shouted, restore_case

IDEAL_WORDS = 6  # what fits a lane of the timeline
LONGEST_TITLE = 14  # words; a lone story's title is cut only if it is longer
IDEAL_CLAUSE = 12  # words; a sentence is wordier than a title, and an early cut loses the event
LONGEST_HEADLINE = 280  # characters; only a sentence that allows no cut comes near it
CLIPPED_HEADLINE = 100  # characters, of speech or a table that has no sentences
LEAD = 600  # characters in which a story's first sentence is looked for
CONTENDERS = 4  # titles that clauses are cut from
CLAUSES_PER_LEAD = 2
WIDE_DOSSIER = 5  # reports
# In expected overlap: how much better a headline must be to replace the one that readers know,
# and what a flaw costs.
MARGIN, FLAW = 0.08, 0.03
# A clause tells one event, so news that runs for weeks is better named by a noun phrase.
SAGA_DAYS, SAGA = 14, 0.1

_TICKER = re.compile(r"<\S+>")
_CUTS = [cut for cut in Cut if cut != Cut.NONE]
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
    found = candidates(pool, lines)
    if not found:
        return lone_headline(reports[0], [])
    ranker = _ranker()
    chances = word_chances(pool, found, ranker.words)

    days = [report.day for report in reports]
    is_saga = len(reports) >= WIDE_DOSSIER and max(days) - min(days) > SAGA_DAYS

    def merit(candidate: Candidate) -> float:
        overlap: float = sum(
            map(mul, candidate_features(candidate, pool, chances), ranker.candidates)
        )
        is_known = previous is not None and candidate.text.lower() == previous.text.lower()
        names_saga = is_saga and candidate.clause.cut == Cut.NOUN_PHRASE
        return overlap + MARGIN * is_known + SAGA * names_saga - FLAW * _flaws(candidate)

    _, line, clause = max(found, key=merit)
    return _quietly(line.report, clause.start, clause.end, line.in_title)


def candidates(pool: Pool, lines: Sequence[Line]) -> list[Candidate]:
    """The clauses of these lines, and the noun phrases of all."""
    found = [(line, clause) for line in lines for clause in _clauses_of(line, pool.language)]
    if pool.language == "en":
        # "Yemen raid" serves a dossier too wide for any one title, but is too little for two.
        shortest = 2 if len(pool.reports) >= WIDE_DOSSIER else 3
        found += event_phrases(pool, shortest)
    spans = (Candidate(line.whole[each.start : each.end], line, each) for line, each in found)
    return [
        each
        for each in spans
        if len(each.text) <= LONGEST_HEADLINE and any(map(str.isalnum, each.text))
    ]


def _clauses_of(line: Line, language: str) -> list[Clause]:
    text = line.whole
    found = list(clauses(text, *line.span, language))
    if not line.in_title and len(found) > CLAUSES_PER_LEAD:  # only the likelier lengths
        found = sorted(found, key=lambda clause: _awkwardness(text, clause))[:CLAUSES_PER_LEAD]
    if language == "en" and (people := _people(line)):
        found += [short for each in found for short in without_role(text, each, people)]
    return found


def word_chances(pool: Pool, found: Sequence[Candidate], weights: list[float]) -> dict[int, float]:
    """For each term of the candidates, the probability that an editor's headline has it."""
    return {
        term: 1 / (1 + exp(-sum(map(mul, features, weights))))
        for term, features in pool.word_features([each.text for each in found]).items()
    }


def candidate_features(candidate: Candidate, pool: Pool, chances: dict[int, float]) -> list[float]:
    text, cut = candidate.text, candidate.clause.cut
    words = text.lower().split()
    terms = pool.terms.of(text.split())
    expected_overlap = sum([chances.get(term, 0) for term in set(terms)])
    breadth = log(len(pool.reports))  # the wider a dossier, the shorter its name
    return [
        2 * expected_overlap / (len(terms) + IDEAL_WORDS),
        len(terms) / IDEAL_WORDS,
        len(terms) / IDEAL_WORDS * breadth,
        max(len(terms) - IDEAL_WORDS - 3, 0),
        *[cut == each for each in _CUTS],
        (cut == Cut.NOUN_PHRASE) * breadth,
        ":" in text,
        text[0] in "'‘\"“",
        not _VAGUE.isdisjoint(words),
        not REPORTING.isdisjoint(words),
    ]


def _flaws(candidate: Candidate) -> int:
    """What overlap with an editor's words does not show, but a reader minds."""
    text = candidate.text
    names_no_event = not candidate.clause.has_verb and EVENTS.isdisjoint(text.lower().split())
    return names_no_event + 2 * ("?" in text) + ("\ufffd" in text)


def lone_headline(report: Report, leads: Sequence[Sentence]) -> Citation:
    """The headline of a dossier of one report: its title, or the main clause of its lead."""
    start, end = bare_title(report.title, report.source)
    in_title = start < end
    text = report.title if in_title else report.text
    if not in_title:
        first = next(opening_spans(text, LEAD), (0, 0)) if not leads else leads[0][1:3]
        start, end = first[0], before_full_stop(text, first[1])
        if start >= end:  # nothing but "LIVE:", say
            return cite(report, 0, min(len(report.title), LONGEST_HEADLINE), True)
    if len(text[start:end].split()) > LONGEST_TITLE:
        found = clauses(text, start, end, report.analysis.language)
        start, end, *_ = min(found, key=lambda clause: _awkwardness(text, clause))
    if end - start > LONGEST_HEADLINE:
        limit = start + CLIPPED_HEADLINE
        end = max(text.rfind(" ", start, limit), 0) or limit
    return _quietly(report, start, end, in_title)


def _quietly(report: Report, start: int, end: int, in_title: bool) -> Citation:
    """A wire's title in capitals gets the case that its story gives those words."""
    cited = cite(report, start, end, in_title)
    if in_title and " " in cited.text and is_shouted(report.title):
        text = restore_case(cited.text, report.analysis.language, report.text)
        text = _TICKER.sub(lambda ticker: ticker[0].upper(), text[0].upper() + text[1:])
        if text.lower() == cited.text.lower():  # not so for every letter of every script
            cited.text = text
    return cited


def _awkwardness(text: str, clause: Clause) -> float:
    excess = len(text[clause.start : clause.end].split()) - IDEAL_CLAUSE
    return (excess if excess > 0 else -1.5 * excess) + 3 * (clause.cut == Cut.PHRASE)


def lead_of(report: Report) -> list[Sentence]:
    """The first sentence that stands alone, if there is one."""
    first = next(statements(report, LEAD), None)
    return [first] if first else []


def _people(line: Line) -> list[str]:
    """The full names and surnames of the story's first people, where they stand within the line."""
    names = [name.text for name in line.report.analysis.names[:6] if name.type == "person"]
    forms = dict.fromkeys(form for name in names for form in (name, _surname(name)))
    return [form for form in forms if f" {form} " in line.text]


def _surname(name: str) -> str:
    """Only in a name of two words is it sure which part is the surname."""
    words = name.split()
    return words[1] if len(words) == 2 and "-" not in name and len(words[0]) > 3 else name


@cache
def _ranker() -> Ranker:
    return msgspec.json.decode(shipped_data("headlines.json"), type=Ranker)
