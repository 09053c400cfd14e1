"""What news in general looks like, for windows too small to tell."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from tidings.clustering.arrays import Floats, Ints
from tidings.clustering.network import FITTED, fitted_arrays


@dataclass(frozen=True)
class Background:
    terms: Ints  # sorted hashes
    rates: Floats  # the share of stories that have the term
    capitalised: Floats  # the share of those that always capitalise it
    mean_vector: Floats

    def look_up(self, terms: Ints) -> tuple[Floats, Floats]:
        """Each term's rate, zero if it is unknown, and how often it is capitalised."""
        places = np.minimum(np.searchsorted(self.terms, terms), len(self.terms) - 1)
        known = self.terms[places] == terms
        return self.rates[places].astype(np.float32) * known, self.capitalised[places] * known


@cache
def background_of(language: str) -> Background | None:
    name = f"background-{language}"
    return Background(**fitted_arrays(name)) if (FITTED / f"{name}.npz").is_file() else None
