"""The texts of many dossiers as arrays, so that counting is done once for all of them.

Each text is a row. Each term of each dossier is a column of its own, so no sum reaches from one
dossier into another, and a dossier gets the same labels in any company.
"""

import numpy as np
from scipy.sparse import csr_array

from tidings.arrays import changes, sorted_with_places
from tidings.labels.arrays import Ints, Numbers, greatest, places_in
from tidings.labels.terms import Texts

PLACE_BITS = 28  # a term shares one int64 with its place, or with its dossier's
TERM_BITS = 63 - PLACE_BITS


class Bags:
    """Which terms each text has: an entry for each row and column that meet, by column."""

    def __init__(self, texts: Texts, dossier_of_row: Ints) -> None:
        terms, places = sorted_with_places(texts.terms)
        rows = texts.rows[places]
        entries = np.flatnonzero(changes(terms) | changes(rows))
        self.rows = rows[entries]
        self.firsts = places[entries]  # where in `texts` the entry's term first stands
        keys = terms[entries] << PLACE_BITS | dossier_of_row[self.rows]
        self._opens_column = changes(keys)
        self.columns = self._opens_column.cumsum() - 1
        self._keys = keys[np.flatnonzero(self._opens_column)]
        self.terms = self._keys >> PLACE_BITS  # of each column
        self.dossiers = self._keys & ((1 << PLACE_BITS) - 1)  # of each column
        self.height, self.width = len(dossier_of_row), len(self._keys)

    def by_row(self, of_column: Numbers) -> Numbers:
        """For each text, the sum over its distinct terms."""
        return np.bincount(self.rows, of_column[self.columns], self.height)

    def by_column(self, of_row: Numbers) -> Numbers:
        """For each term, the sum over the texts that have it."""
        return np.bincount(self.columns, of_row[self.rows], self.width)

    def best_by_column(self, of_row: Numbers, report_of_row: Ints) -> Numbers:
        """For each term, the sum over the reports of their best text that has it."""
        opens = self._opens_column | changes(report_of_row[self.rows])
        columns = self.columns[np.flatnonzero(opens)]
        best = greatest(of_row[self.rows], opens.cumsum() - 1, len(columns))
        return np.bincount(columns, best, self.width)

    def find(self, terms: Ints, dossiers: Ints) -> tuple[Ints, Ints]:
        """The places of those terms that their dossier has, and their columns."""
        return places_in(self._keys, terms << PLACE_BITS | dossiers)

    def assigned(self, terms: Ints, dossiers: Ints, values: Ints, default: int) -> Ints:
        """For each column, the last of the values that are given for its term."""
        places, columns = self.find(terms, dossiers)
        found = np.full(self.width, default)
        found[columns] = values[places]
        return found

    def matrix(self, rows: Ints) -> csr_array:
        """A 1 for each term of these texts, in this order; -1 gives an empty row."""
        shape = self.height + 1, self.width
        return csr_array((np.ones(len(self.rows)), (self.rows, self.columns)), shape)[rows]
