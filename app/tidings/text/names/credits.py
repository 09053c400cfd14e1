"""Bylines and credits, whose names say who made a story and not what it is about."""

import re

import numpy as np
from numpy.typing import NDArray

from tidings.arrays import places_within
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait

MOST_CUES = 200  # looked at in one story; a longer list of credits is not worth the time
REACH = 30  # tokens either side of a cue in which its credit must lie
# In characters. More is encoded data, on which the patterns take quadratic time.
LONGEST_STRETCH = 1000

# The patterns read one stretch between stops, brackets or dashes, with a space after each token.
_AGENCY = (
    r"(?i:AAP|AFP|ANP|AP|Belga|Bloomberg|CNN|dpa|EFE|EPA|PA|PTI|Reuters?|TASS|UPI|Xinhua|Yonhap"
    r"|(?:The )?Associated Press|Agence France - Presse) "
)
_CAPITALISED = r"[A-ZÀ-Þ]\S* "
_NETWORKS = "Facebook|Twitter|WhatsApp|Tumblr|LinkedIn|Reddit|Pinterest|Digg|Newsvine|Email"
_NETWORK = rf"(?i:{_NETWORKS}) "
_PEOPLE = rf"(?:{_CAPITALISED}|(?:and|en|und|et|y|in|for|van|de|der|[-,/&]) )+"
_CREDIT = re.compile(
    rf"^(?:By|BY|Door|Von|Par|Por) (?:{_CAPITALISED}){{2}}(?:{_PEOPLE})?(?:$|\d)"
    rf"|^(?:{_AGENCY}(?:[/,] )?)+$"
    rf"|(?:{_CAPITALISED}){{0,3}}/ {_AGENCY}|(?<!\S){_AGENCY}(?:Photo )?/ {_PEOPLE}"
    r"|(?<!\S)(?:Reporting|Additional reporting|[Ee]diting|Writing|Photos?|Photograph) by .*"
    r"|^(?:Written|Edited|Compiled) by .*"
    r"|^.* contributed (?:to this (?:report|story|article)|reporting).*"
    r"|(?:Photos?|PHOTO|Photograph(?:er)?|Foto|Image|[Cc]redit|Source|Bron|Quelle|Fuente) [:/] "
    rf"{_PEOPLE}"
    rf"|(?:{_CAPITALISED}){{0,3}}(?:/ |via )?(?i:Getty Images) "
    rf"|(?:©|Copyright|Image copyright) (?:\d+ )?{_PEOPLE}"
    rf"|(?:{_CAPITALISED})*{_NETWORK}(?:\+ )?{_NETWORK}(?:{_CAPITALISED}|\+ )*"  # a row of buttons
    r"|^Follow .* on (?:Twitter|Facebook|X) .*"
    rf"|(?:[Cc]orrespondent|[Rr]eporter|verslaggever) (?:{_CAPITALISED}){{2}}(?=reports|has |in )"
    rf"|^(?:{_CAPITALISED}){{2}}, [A-Z]{{3}} News (?=,|$)"
)
# Trying all that at every character is slow. A credit that begins midway has one of these.
_SIGNS = (
    *("/ ", ": ", " by ", "©", "copyright", "getty", "correspondent", "reporter", "verslaggever"),
    *_NETWORKS.lower().split("|"),
)


def in_credits(tokens: Tokens) -> NDArray[np.bool_]:
    """Which tokens are in a byline or credit, or are a ticker such as `<TX>`."""
    credited = np.roll(tokens.having(Trait.OPENS_TICKER), 1) & np.roll(tokens.glued, -1)
    cues = np.flatnonzero(tokens.having(Trait.CREDIT_CUE))
    cues = cues[places_within(tokens.story[cues]) < MOST_CUES]
    loose_hyphen = tokens.having(Trait.HYPHEN) & ~tokens.glued
    dividers = np.flatnonzero(tokens.having(Trait.DIVIDES) | loose_hyphen)
    after = np.searchsorted(dividers, cues)
    starts = np.maximum(dividers[after - 1] + 1, cues - REACH)
    ends = np.minimum(dividers[after], cues + REACH)
    for start, end in set(zip(starts.tolist(), ends.tolist(), strict=True)):
        stretch = " ".join([*tokens.vocabulary.surface[tokens.number[start:end]], ""])
        if not _may_hold_credit(stretch):
            continue
        for credit in _CREDIT.finditer(stretch):
            first = start + stretch.count(" ", 0, credit.start())
            credited[first : first + credit[0].count(" ")] = True
    return credited


def _may_hold_credit(stretch: str) -> bool:
    if len(stretch) > LONGEST_STRETCH:
        return False
    return any(map(stretch.lower().__contains__, _SIGNS)) or bool(_CREDIT.match(stretch))
