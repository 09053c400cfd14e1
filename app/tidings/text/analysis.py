"""Everything that can be learnt from one story alone."""

from collections import defaultdict
from collections.abc import Sequence

from tidings.model.analysis import Analysis, IndexEntry
from tidings.text.encoder import Encoder, static_encoder
from tidings.text.language import detect_language
from tidings.text.names.finding import find_names
from tidings.text.phrases import noun_phrases
from tidings.text.profile import profiles
from tidings.text.tokens import Tokens

GROUP = 250  # stories tokenised together: enough to hide NumPy's overhead, few enough for the cache


def analyse(
    stories: Sequence[tuple[str, str]], encoder: Encoder | None = None
) -> list[tuple[Analysis, IndexEntry]]:
    """Analyse (title, text) pairs. No result depends on the other stories or on earlier calls."""
    by_language = defaultdict(list)
    for place, (title, text) in enumerate(stories):
        by_language[detect_language(title, text)].append(place)
    results: dict[int, tuple[Analysis, IndexEntry]] = {}
    for language, places in by_language.items():
        for start in range(0, len(places), GROUP):
            group = places[start : start + GROUP]
            tokens = Tokens([stories[place] for place in group], language)
            analyses = _analyses(tokens, encoder or static_encoder())
            results.update(
                zip(group, zip(analyses, tokens.index_entries(), strict=True), strict=True)
            )
    return [results[place] for place in range(len(stories))]


def _analyses(tokens: Tokens, encoder: Encoder) -> list[Analysis]:
    found = find_names(tokens)
    phrases = noun_phrases(tokens, found.taken)
    tables = tokens.is_table.tolist()
    parts = zip(found.names, phrases, profiles(tokens, encoder), tables, found.doubts, strict=True)
    return [Analysis(tokens.language, *of_story) for of_story in parts]
