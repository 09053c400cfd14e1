"""The spellings in one story that are the same name (Swan and Allan 2.2).

The paper conflated all people of one surname and had the list checked by hand. Here a short form
joins a longer one only if exactly one fits, so "Clinton" beside Bill and Hillary joins neither.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from tidings.model.analysis import Name
from tidings.query.words import name_key

MOST_NAMESAKES = 20  # among more people of one surname than this, no short form is unambiguous

_key = lru_cache(1 << 16)(name_key)


def merge_spellings(names: Iterable[Name]) -> list[Name]:
    """One name for each identity, in order of first mention. The names given are used up."""
    by_key: dict[str, Name] = {}
    for name in names:
        key = _key(name.text)
        if key in by_key:
            _absorb(by_key[key], name)
        else:
            by_key[key] = name
    people = [key for key, name in by_key.items() if name.type == "person" and " " in key]
    if people and len(by_key) > 1:
        _merge_people(by_key, people)
    return list(by_key.values())


def _merge_people(by_key: dict[str, Name], people: list[str]) -> None:
    """Longest first, so that "McVeigh" finds one man where "Tim" has joined "Timothy"."""
    bearers: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(people, key=len, reverse=True):
        words = key.split()
        namesakes = bearers[words[-1]]
        fitting = [full for full in namesakes if _is_short_for(words, full.split())]
        if len(fitting) == 1:
            _absorb(by_key[fitting[0]], by_key.pop(key))
        elif len(namesakes) <= MOST_NAMESAKES:
            namesakes.append(key)
    # Chinese and Korean surnames come first, and some people go by their given name.
    by_first_word: defaultdict[str, list[str]] = defaultdict(list)
    for key in people:
        if key in by_key:
            by_first_word[key.partition(" ")[0]].append(key)
    for key in [key for key in by_key if key in bearers or key in by_first_word]:
        name = by_key[key]
        fitting = bearers.get(key) or (by_first_word[key] if name.type == "person" else [])
        if len(fitting) == 1 and name.type != "place":
            _absorb(by_key[fitting[0]], by_key.pop(key))
        elif len(fitting) > 1 and name.type == "org":
            name.type = "person"


def _is_short_for(short: list[str], full: list[str]) -> bool:
    """The same surname, and `Tim` or `T.` for `Timothy James`, or `Le` for `Marine Le`."""
    if short == full[-len(short) :]:
        return True
    if len(short) > len(full) or not full[0].startswith(short[0]):
        return False
    is_other_name = len(short[0]) > 1 and len(full[0]) - len(short[0]) == 1  # Daniel, Daniela
    middle = iter(full[1:-1])
    fits = all(any(word.startswith(given) for word in middle) for given in short[1:-1])
    return fits and not is_other_name


def _absorb(name: Name, other: Name) -> None:
    forms = [name.text, *name.spellings, other.text, *other.spellings]
    # The fullest, but a dateline's capitals give way to ordinary case.
    name.text = max(forms, key=lambda form: (len(form), not form.isupper()))
    name.spellings = tuple(form for form in dict.fromkeys(forms) if form != name.text)
    if other.count > name.count and name.type != "person":
        name.type = other.type
    name.count += other.count
