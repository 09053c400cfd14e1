"""A dossier's names: those of its reports, merged where that is unambiguous (Novalist 4.1)."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

from tidings.labels.memory import remembered
from tidings.labels.usage import word_set
from tidings.model.analysis import Name, NameType
from tidings.model.labels import Report
from tidings.query.words import name_key

Text = TypeVar("Text", bound=str)

MOST_NAMES = 15
COMPARED = 40  # the commonest spellings are merged; the rest could not make the list

_CREDITS = frozenset(
    """reuters, reuter, thomson reuters, ap, associated press, the associated press, afp, upi, anp,
    agence france presse, dpa, efe, tass, xinhua, interfax, ria novosti, getty, getty images, epa,
    ap photo, press association""".replace("\n   ", "").split(", ")
)
_AROUND_AN_OUTLET = re.compile(r"^(?:www|the)\b|\b(?:online|web|news|com|org|net|go|co|\w\w$)\b")
_HOST = re.compile(r"(?:[\w-]+\.)+?([\w-]{3,})(?:\.\w{2,3}){1,2}")  # "europe.[example].com.cn"
_SMALL_WORDS = word_set("of the and for de la du des van der")


class _Entity(Struct, gc=False):
    words: list[str]
    reports: set[int]
    mentions: int
    spellings: list[str]  # one for each report
    types: list[NameType]
    variants: tuple[str, ...]  # what single reports merged with it

    @property
    def type(self) -> NameType:
        return _commonest(self.types)


def dossier_names(reports: Sequence[Report]) -> list[Name]:
    """Most widely reported first. A name's count is the number of reports that have it."""
    if len(reports) == 1:
        names = [name for _, name in _own_names(reports[0])]
        names.sort(key=attrgetter("count"), reverse=True)
        return [Name(name.text, name.type, 1, name.spellings) for name in names[:MOST_NAMES]]
    by_key: dict[str, _Entity] = {}
    for place, report in enumerate(reports):
        for key, name in _own_names(report):
            if (entity := by_key.get(key)) is None:
                by_key[key] = _Entity(
                    key.split(), {place}, name.count, [name.text], [name.type], name.spellings
                )
                continue
            entity.reports.add(place)
            entity.mentions += name.count
            entity.spellings.append(name.text)
            entity.types.append(name.type)
            if name.spellings:
                entity.variants = (*{*entity.variants, *name.spellings},)
    entities = _merged(sorted(by_key.values(), key=_rank)[:COMPARED])
    return [_as_name(entity) for entity in sorted(entities, key=_rank)[:MOST_NAMES]]


def _own_names(report: Report) -> list[tuple[str, Name]]:
    """With their keys; without credits and without the outlet speaking of itself."""
    outlets = _outlets(report.source)
    names = []
    for name in report.analysis.names:
        key, as_outlet = _keys(name.text)
        if key and (as_outlet not in outlets or name.type == "place"):
            names.append((key, name))
    return names


def _keys_of(name: str) -> tuple[str, str]:
    """The name's key, which a credit has not, and its key if it were an outlet."""
    key = name_key(name)
    return "" if key in _CREDITS else key, _outlet_key(key)


def _outlets_of(source: str) -> frozenset[str]:
    parts = re.split(r" via | - |[(),/]", source)
    if host := _HOST.fullmatch(source):
        parts.append(host[1])
    keys = (_outlet_key(name_key(part)) for part in parts)
    return frozenset(key.removesuffix("news") for key in keys if key)


def _outlet_key(key: str) -> str:
    """The same for "The BBC", "BBC News" and "www.bbc.co.uk"."""
    return (_AROUND_AN_OUTLET.sub("", key).strip() or key.split(" ")[0]).replace(" ", "")


_keys = remembered(_keys_of, 80_000)
_outlets = remembered(_outlets_of, 5_000)


def _rank(entity: _Entity) -> tuple[int, int]:
    return -len(entity.reports), -entity.mentions


def _merged(entities: list[_Entity]) -> list[_Entity]:
    """Each name joins the one fuller name that it can stand for."""
    kept: list[_Entity] = []
    by_short_form: dict[str, list[_Entity]] = {}
    for entity in sorted(entities, key=lambda each: (-len(each.words), -len("".join(each.words)))):
        candidates = by_short_form.get(entity.words[-1])
        fuller = [each for each in candidates if _stands_for(entity, each)] if candidates else []
        if len(fuller) == 1:
            _absorb(fuller[0], entity)
        elif not fuller:  # a surname that fits two people says nothing that they do not
            kept.append(entity)
            for form in {entity.words[-1], _initials(entity.words)}:
                by_short_form.setdefault(form, []).append(entity)
    return kept


def _stands_for(short: _Entity, full: _Entity) -> bool:
    if full.type != "person":
        if short.words == [_initials(full.words)] and len(full.words) > 1:
            return short.spellings[0].isupper()
        return short.type == full.type and short.spellings[0] in full.variants
    if short.words[-1] != full.words[-1]:
        return False
    if len(short.words) == 1:
        return short.type != "place" or short.spellings[0] in full.variants
    # "Tim McVeigh" for "Timothy J. McVeigh", but not "George W. Bush" for "George H. W. Bush".
    same_middle = len(short.words) == 2 or len(short.words) == len(full.words)
    pairs = zip(short.words[:-1], full.words, strict=False)
    return short.type == "person" and same_middle and all(_is_short_for(*pair) for pair in pairs)


def _is_short_for(short: str, full: str) -> bool:
    """Paul is not Paula, nor Daniel Danielle: a short form drops more than an ending."""
    return short == full or (
        full.startswith(short) and (len(short) == 1 or len(full) - len(short) > 2)
    )


def _initials(words: list[str]) -> str:
    return "".join([word[0] for word in words if word not in _SMALL_WORDS])


def _absorb(full: _Entity, short: _Entity) -> None:
    full.reports |= short.reports
    full.mentions += short.mentions
    full.variants += (*short.variants, *short.spellings)
    if len(short.words) > 1:
        full.spellings += short.spellings


def _as_name(entity: _Entity) -> Name:
    text = _commonest(entity.spellings)
    others = {*entity.spellings, *entity.variants}
    others.remove(text)
    return Name(text, _commonest(entity.types), len(entity.reports), tuple(sorted(others)))


def _commonest(values: list[Text]) -> Text:
    """Of equals, the first."""
    if 2 * values.count(values[0]) >= len(values):
        return values[0]
    return Counter(values).most_common(1)[0][0]
