"""The spellings in one story that are the same name (Swan and Allan 2.2).

The paper conflated all people of one surname and had the list checked by hand. Here a short form
joins a longer one only if exactly one fits, so "Clinton" beside Bill and Hillary joins neither.
"""

from collections import defaultdict
from collections.abc import Iterable

from tidings.model.analysis import Name
from tidings.query.words import name_key
from tidings.text.wordlists import known_names

MOST_NAMESAKES = 20  # among more people of one surname than this, no short form is unambiguous
OPENING = 10_000  # characters in which the order of a surname and its full name is looked at


def merge_spellings(names: Iterable[Name], text: str, language: str) -> list[Name]:
    """One name for each identity. The names given are used up."""
    by_key: dict[str, Name] = {}
    for name in names:
        key = name_key(name.text)
        if key in by_key:
            _absorb(by_key[key], name)
        else:
            by_key[key] = name
    people = []
    for key, name in by_key.items():
        if " " not in key:
            continue
        surname = by_key.get(key.partition(" ")[2])
        if surname and surname.type == "person" and surname.count > 1 and key.count(" ") == 1:
            name.type = "person"  # "Ms Sturgeon" shows what "Nicola Sturgeon" is
        if name.type == "person":
            people.append(key)
    if people and len(by_key) > 1:
        bearers = _merge_full_names(by_key, people)
        _merge_single_words(by_key, bearers, text, language)
    known = known_names()
    for key, name in list(by_key.items()):
        if name.text in known and (full := known[name.text][1]) != name.text:
            _absorb(by_key.setdefault(name_key(full), Name(full, "person", 0)), by_key.pop(key))
    return list(by_key.values())


def _merge_full_names(by_key: dict[str, Name], people: list[str]) -> dict[str, list[str]]:
    """Returns the people who remain, by surname."""
    bearers: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(people, key=len, reverse=True):
        words = key.split()
        namesakes = bearers[words[-1]]
        fitting = [full for full in namesakes if _is_short_for(words, full.split())]
        if len(fitting) == 1:
            _absorb(by_key[fitting[0]], by_key.pop(key))
        elif len(namesakes) <= MOST_NAMESAKES:
            namesakes.append(key)
    return bearers


def _merge_single_words(
    by_key: dict[str, Name], bearers: dict[str, list[str]], text: str, language: str
) -> None:
    # Chinese and Korean surnames come first, and some people go by their given name.
    by_first_word: defaultdict[str, list[str]] = defaultdict(list)
    for namesakes in bearers.values():
        for key in namesakes:
            by_first_word[key.partition(" ")[0]].append(key)
    for key in [key for key in by_key if key in bearers or key in by_first_word]:
        name = by_key[key]
        if name.type == "place" and language == "en":  # elsewhere the tagger's types are less sure
            continue
        fitting = bearers.get(key) or (by_first_word[key] if name.type == "person" else [])
        if len(fitting) > 1 and name.text not in known_names():
            del by_key[key]  # one of them, and so no further name
        elif len(fitting) == 1 and not _is_in_use_before(name, by_key[fitting[0]], text):
            _absorb(by_key[fitting[0]], by_key.pop(key))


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


def _is_in_use_before(short: Name, full: Name, text: str) -> bool:
    """A story that has been speaking of "Trump" before Ivanka Trump enters means someone else."""
    entry = min(text.find(form, 0, OPENING) for form in (full.text, *full.spellings))
    return entry > 0 and text.count(short.text, 0, entry) > 1


def _absorb(name: Name, other: Name) -> None:
    forms = dict.fromkeys((name.text, *name.spellings, other.text, *other.spellings))
    # The fullest, but a dateline's capitals give way to ordinary case.
    name.text = max(forms, key=lambda form: 2 * len(form) - form.isupper())
    del forms[name.text]
    name.spellings = tuple(forms)
    if other.count > name.count and name.type != "person":
        name.type = other.type
    name.count += other.count
