"""A dossier's headline (Novalist 5.2).

As in the paper, titles and each report's best sentence form a pool whose commonest words are the
triggers, and the noun phrases around those are candidates. So are the titles and the clauses cut
from them. The pool also says how likely an editor is to use each word; a linear model then ranks
the candidates by their expected overlap with that editor's headline, and by their form.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

import msgspec
import numpy as np

from tidings.labels.arrays import (
    Numbers,
    Reals,
    best_of_each,
    logistic,
    owners,
    sizes_of,
    weighted_sum,
)
from tidings.labels.bags import Bags
from tidings.labels.clauses import Clause, before_full_stop, clauses, without_role
from tidings.labels.cuts import REPORTING, Cut
from tidings.labels.grammar import EVENTS
from tidings.labels.noun_phrases import WIDE_DOSSIER, event_phrases
from tidings.labels.pool import Line, Pool, Pools
from tidings.labels.prose import Sentence, cite, opening_spans, statements
from tidings.labels.titles import bare_title
from tidings.labels.usage import shipped_data, word_set
from tidings.labels.word_features import FIRST_NAMES, Wording, word_features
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
# In expected overlap: how much better a headline must be to replace the one that readers know,
# and what a flaw costs.
MARGIN, FLAW = 0.08, 0.03
# A clause tells one event, so news that runs for weeks is better named by a noun phrase.
SAGA_DAYS, SAGA = 14, 0.1

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_TICKER = re.compile(r"<\S+>")
_CUTS = [cut for cut in Cut if cut != Cut.NONE]
_VAGUE = word_set("i we you your our my he she they it this here why how what")


class Ranker(msgspec.Struct):
    """Written by training/fit_headlines.py."""

    words: list[float]  # logistic regression over `word_features`
    candidates: list[float]  # linear regression over `candidate_features`


class Candidate(msgspec.Struct, gc=False):
    text: str
    line: Line
    clause: Clause


Candidates = Sequence[Sequence[Candidate]]  # of each pool


def headlines(each_pool: Sequence[Pool], previous: Sequence[Citation | None]) -> list[Citation]:
    """A previous headline stays while its report is in the pool and nothing is clearly better."""
    if not each_pool:
        return []
    pools, ranker = Pools(each_pool), _ranker()
    found = candidates(pools, previous)
    flat = list(chain.from_iterable(found))
    overlaps = weighted_sum(candidate_features(pools, found, ranker.words), ranker.candidates)
    merits = overlaps + list(chain.from_iterable(map(_favours, each_pool, found, previous)))
    winners = iter(best_of_each(np.arange(len(flat)), merits, owners(found), 1).tolist())
    return [
        _cited(flat[next(winners)]) if its else lone_headline(pool.reports[0], [])
        for pool, its in zip(each_pool, found, strict=True)
    ]


def candidates(pools: Pools, previous: Sequence[Citation | None]) -> Candidates:
    """The clauses of the central lines and of the previous headline's; the noun phrases of all."""
    found = []
    for pool, lines, phrases, known in zip(
        pools.each, pools.central_lines(CONTENDERS), event_phrases(pools), previous, strict=True
    ):
        if known and all(line.report.id != known.story for line in lines):
            lines += [line for line in pool.lines if line.report.id == known.story]
        spans = [(line, clause) for line in lines for clause in _clauses_of(line, pool.language)]
        found.append(
            [
                Candidate(text, line, clause)
                for line, clause in spans + phrases
                if len(text := line.whole[clause.start : clause.end]) <= LONGEST_HEADLINE
                and _LETTER_OR_DIGIT.search(text)
            ]
        )
    return found


def _clauses_of(line: Line, language: str) -> list[Clause]:
    text = line.whole
    found = list(clauses(text, *line.span, language))
    if not line.in_title and len(found) > CLAUSES_PER_LEAD:  # only the likelier lengths
        found = sorted(found, key=lambda clause: _awkwardness(text, clause))[:CLAUSES_PER_LEAD]
    if language == "en" and (people := _people(line)):
        found += [short for each in found for short in without_role(text, each, people)]
    return found


def candidate_features(pools: Pools, found: Candidates, word_weights: list[float]) -> list[Numbers]:
    """Each feature's values for all the candidates."""
    wording = Wording(pools, [[each.text for each in its] for its in found])
    flat = list(chain.from_iterable(wording.by_pool))
    said, dossiers = wording.said, wording.dossiers
    bags = Bags(said, dossiers)
    places, columns = pools.bags.find(bags.terms, bags.dossiers)
    chances = np.bincount(places, _word_chances(pools, wording, word_weights)[columns], bags.width)
    lengths = np.bincount(said.rows, minlength=len(flat))
    # The wider a dossier, the shorter its name.
    breadth = np.log(sizes_of(pool.reports for pool in pools.each))[dossiers]
    cuts = np.fromiter((each.clause.cut for its in found for each in its), int)
    words = [text.lower().split() for text in flat]
    return [
        2 * bags.by_row(chances) / (lengths + IDEAL_WORDS),
        lengths / IDEAL_WORDS,
        lengths / IDEAL_WORDS * breadth,
        np.maximum(lengths - IDEAL_WORDS - 3, 0),
        *[cuts == each for each in _CUTS],
        (cuts == Cut.NOUN_PHRASE) * breadth,
        np.array([":" in text for text in flat]),
        np.array([text[0] in "'‘\"“" for text in flat]),
        ~np.fromiter(map(_VAGUE.isdisjoint, words), bool),
        ~np.fromiter(map(REPORTING.isdisjoint, words), bool),
    ]


def _word_chances(pools: Pools, wording: Wording, weights: list[float]) -> Reals:
    """For each term of the wording, the probability that an editor's headline has it."""
    columns, features = word_features(pools, wording)
    chances = np.zeros(pools.bags.width)
    chances[columns] = logistic(weighted_sum(features, weights))
    return chances


def _favours(pool: Pool, found: Sequence[Candidate], previous: Citation | None) -> list[float]:
    """What overlap with an editor's words does not show, but a reader minds."""
    days = [report.day for report in pool.reports]
    is_saga = len(days) >= WIDE_DOSSIER and max(days) - min(days) > SAGA_DAYS
    known = previous and previous.text.lower()
    favours = []
    for each in found:
        text = each.text.lower()
        names_no_event = not each.clause.has_verb and EVENTS.isdisjoint(text.split())
        flaws = names_no_event + 2 * ("?" in text) + ("\ufffd" in text)
        names_saga = is_saga and each.clause.cut == Cut.NOUN_PHRASE
        favours.append(MARGIN * (text == known) + SAGA * names_saga - FLAW * flaws)
    return favours


def _cited(candidate: Candidate) -> Citation:
    line, clause = candidate.line, candidate.clause
    return _quietly(line.report, clause.start, clause.end, line.in_title)


def lone_headline(report: Report, leads: Sequence[Sentence]) -> Citation:
    """The headline of a dossier of one report: its title, or the main clause of its lead."""
    start, end = bare_title(report.title, report.source)
    in_title = start < end
    text = report.title if in_title else report.text
    if not in_title:
        first = (leads[0].start, leads[0].end) if leads else next(opening_spans(text, LEAD), (0, 0))
        start, end = first[0], before_full_stop(text, first[1])
        if start >= end:  # nothing but "LIVE:", say
            return cite(report, 0, min(len(report.title), LONGEST_HEADLINE), True)
    if len(text[start:end].split()) > LONGEST_TITLE:
        found = clauses(text, start, end, report.analysis.language)
        best = min(found, key=lambda clause: _awkwardness(text, clause))
        start, end = best.start, best.end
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
    forms = {}
    for name in line.report.analysis.names[:FIRST_NAMES]:
        if name.type == "person":
            forms[name.text] = forms[_surname(name.text)] = True
    text = line.text
    return [form for form in forms if f" {form} " in text]


def _surname(name: str) -> str:
    """Only in a name of two words is it sure which part is the surname."""
    words = name.split()
    return words[1] if len(words) == 2 and "-" not in name and len(words[0]) > 3 else name


@cache
def _ranker() -> Ranker:
    return msgspec.json.decode(shipped_data("headlines.json"), type=Ranker)
