"""Feeds stories to clustering as the worker does, but in memory: for measuring and fitting."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tidings.clustering.dossiers import FITTED_JUDGE, place
from tidings.clustering.evidence import HORIZON
from tidings.clustering.network import Judge
from tidings.clustering.storylines import FITTED_JUDGE as FITTED_LINK_JUDGE
from tidings.clustering.storylines import link, outlines
from tidings.model.placement import DossierOutline, Member, Placement


class Replay:
    def __init__(self, judge: Judge = FITTED_JUDGE) -> None:
        self.members: dict[int, Member] = {}
        self.placements: dict[int, Placement] = {}
        self.dossiers: dict[int, DossierOutline] = {}
        self._judge = judge
        self._last_dossier = self._last_storyline = 0

    def add(self, arrivals: Sequence[Member]) -> set[int]:
        """Place one batch, and say which dossiers changed. A known id arrives as an edit."""
        for member in arrivals:
            self.members[member.id] = member
            self.placements.pop(member.id, None)
        days = [member.day for member in arrivals]
        first, last = min(days) - HORIZON, max(days) + HORIZON
        window = self.placed(each for each in self.members.values() if first <= each.day <= last)
        clustering = place(window, self._judge)

        def lasting(dossier: int) -> int:
            return dossier if dossier > 0 else self._last_dossier - dossier

        for placement in self.placements.values():
            placement.dossier = lasting(clustering.merged.get(placement.dossier, placement.dossier))
        changed = {
            self.placements[s].dossier for s in clustering.placements if s in self.placements
        }
        for story, placement in clustering.placements.items():
            self.placements[story] = replace(placement, dossier=lasting(placement.dossier))
            changed.add(lasting(placement.dossier))
        self._last_dossier = max(self._last_dossier, *changed)
        return changed

    def link(self, changed: set[int], judge: Judge = FITTED_LINK_JUDGE) -> None:
        """Bring `dossiers` and their storylines up to date after `add`."""
        members = defaultdict(list)
        for story, placement in self.placements.items():
            members[placement.dossier].append(self.members[story])
        known = {id_: each for id_, each in self.dossiers.items() if id_ in members}
        ids = sorted(changed & set(members))
        fresh = []
        for id_, outline in zip(ids, outlines([members[id_] for id_ in ids]), strict=True):
            days = [member.day for member in members[id_]]
            storyline = known.pop(id_).storyline if id_ in known else None
            fresh.append(DossierOutline(id_, min(days), max(days), len(days), outline, storyline))
        linking = link(fresh, list(known.values()), judge)
        self.dossiers = known | {each.id: each for each in fresh}
        offset = self._last_storyline
        for each in self.dossiers.values():
            inherited = linking.merged.get(each.storyline or 0, each.storyline)
            if storyline := linking.storylines.get(each.id, inherited):
                storyline = storyline if storyline > 0 else offset - storyline
                self._last_storyline = max(self._last_storyline, storyline)
            each.storyline = storyline

    def placed(self, members: Iterable[Member]) -> list[Member]:
        return [replace(each, placement=self.placements.get(each.id)) for each in members]
