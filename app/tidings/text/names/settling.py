"""A story's final names: spaCy's verdicts applied, and then the admin's aliases and blocks."""

from collections.abc import Iterable, Mapping
from typing import cast

from tidings.model.analysis import Analysis, Name, NameType
from tidings.query.words import name_key
from tidings.text.names.judging import NO_NAME


def settle(
    analyses: Iterable[Analysis], verdicts: Mapping[str, str], rules: Mapping[str, str | None]
) -> None:
    """Change the analyses in place. A rule maps a spelling to its canonical one, or to None."""
    rules_by_key = {name_key(spelling): canonical for spelling, canonical in rules.items()}
    for analysis in analyses:
        if analysis.doubts:
            judged = {doubt.spelling: verdicts.get(doubt.key) for doubt in analysis.doubts}
            analysis.names = _judged(analysis.names, judged)
            analysis.doubts = ()
        if rules_by_key:
            analysis.names = _ruled(analysis.names, rules_by_key)


def _judged(names: list[Name], verdicts: Mapping[str, str | None]) -> list[Name]:
    kept = []
    for name in names:
        verdict = verdicts.get(name.text) or name.type
        if verdict != NO_NAME:
            kept.append(Name(name.text, cast(NameType, verdict), name.count, name.spellings))
    return kept


def _ruled(names: list[Name], rules: Mapping[str, str | None]) -> list[Name]:
    kept: dict[str, Name] = {}
    for name in names:
        keys = map(name_key, (name.text, *name.spellings))
        text = next((rules[key] for key in keys if key in rules), name.text)
        if text is None or rules.get(name_key(text), text) is None:
            continue
        merged = kept.setdefault(name_key(text), Name(text, name.type, 0))
        merged.count += name.count
        forms = dict.fromkeys((*merged.spellings, name.text, *name.spellings))
        merged.spellings = tuple(form for form in forms if form != merged.text)
    return list(kept.values())
