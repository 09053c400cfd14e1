"""The stories of one language around the arrivals, as arrays in order of publication."""

from collections.abc import Collection, Iterable

import numpy as np

from tidings.clustering.arrays import Ints
from tidings.clustering.background import background_of
from tidings.clustering.identity import NO_ID
from tidings.clustering.space import Space
from tidings.model.placement import Member

DEFERRAL = 3  # days for which a story's dossier is provisional (Novalist, section 3.2)


def _dossier(member: Member) -> int:
    return member.pinned_to or (member.placement.dossier if member.placement else NO_ID)


class Window:
    def __init__(
        self, members: Iterable[Member], language: str, corrected: Collection[int]
    ) -> None:
        """`corrected` are the dossiers that hold a pin, in whichever language."""
        self.members = members = sorted(members, key=lambda member: (member.moment, member.id))
        self.size = len(members)
        self.ids = np.array([member.id for member in members])
        self.days = np.array([member.day for member in members])
        self.sources = np.array([member.source for member in members])
        self.arrived = np.array([member.placement is None for member in members])
        self.pinned = np.array([member.pinned_to is not None for member in members])
        self.dossiers = np.array([_dossier(member) for member in members])
        self.held = np.isin(self.dossiers, list(corrected))  # these stay where they are
        period = np.arange(-DEFERRAL, DEFERRAL + 1)
        self.deferred = np.isin(self.days, np.unique(self.days[self.arrived])[:, None] + period)
        analyses = [member.analysis for member in members]
        self.space = Space(analyses, self.sources, background_of(language))
        self.originals = np.array(
            [(each.placement and each.placement.copy_of) or 0 for each in members]
        )
        self._by_id = np.argsort(self.ids)

    def rows_of(self, ids: Ints) -> Ints:
        """Where stories that earlier runs referred to are; -1 for one that left or was edited."""
        places = np.searchsorted(self.ids[self._by_id], ids).clip(max=self.size - 1)
        rows = self._by_id[places]
        return np.where((self.ids[rows] == ids) & ~self.arrived[rows], rows, -1)
