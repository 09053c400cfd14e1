"""What holds for any stories, in any batches, on any days."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.clustering.streams import DAY, week
from tidings.clustering.dossiers import place
from training.replay import Replay

samples = cache(lambda: list(week().values()))
# Each story is a sample's text, a day and a source. A sample that is drawn twice is a copy.
arrivals = st.tuples(st.integers(0, 14), st.sampled_from([0, 0, 1, 4, 14, 40]), st.integers(0, 2))


@settings(max_examples=30)
@given(st.lists(st.lists(arrivals, min_size=1, max_size=6), min_size=1, max_size=4))
def test_every_story_has_one_dossier_and_every_id_a_successor(batches):
    replay = Replay()
    for batch in batches:
        new = [
            replace(samples()[text], id=id_, day=DAY + day, moment=day * 864e2 + id_, source=source)
            for id_, (text, day, source) in enumerate(batch, len(replay.members) + 1)
        ]
        window = replay.placed([*replay.members.values(), *new])
        clustering = place(window)
        assert clustering == place(window[::-1])

        after = replay.placements | clustering.placements
        assert after.keys() == {member.id for member in window}
        living = {placement.dossier for placement in after.values()}
        ceased = {placement.dossier for placement in replay.placements.values()} - living
        assert clustering.merged.keys() == ceased
        assert living.issuperset(clustering.merged.values())
        moments = {member.id: member.moment for member in window}
        for story, placement in after.items():
            assert 0 <= placement.confidence <= 1
            if original := placement.copy_of:
                assert after[original].dossier == placement.dossier
                assert moments[original] < moments[story]
        replay.add(new)
