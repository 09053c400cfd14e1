import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tidings.store.search.rows import Rows, in_order, replaced, with_keys

keys = st.integers(0, 12)
pairs = st.lists(st.tuples(keys, st.sampled_from([0, 7, -(2**40)])))


def columns(rows):
    return in_order(["key", "value"], np.array(rows, np.int64).reshape(-1, 2).T)


def listed(rows):
    return list(zip(*(column.tolist() for column in rows), strict=True))


def by_key(rows):
    return sorted(rows, key=lambda row: row[0])


@given(pairs, pairs, st.sets(keys))
def test_fresh_rows_take_the_place_of_those_with_their_keys(old, fresh, gone):
    changed = gone | {key for key, _ in fresh}
    patched = replaced(columns(old), np.array(sorted(changed), np.int64), columns(fresh))
    assert listed(Rows(patched)) == by_key([row for row in old if row[0] not in changed] + fresh)


@given(pairs, st.lists(keys), st.sampled_from([0, 1000]))
def test_rows_are_found_by_key_in_small_and_large_tables(rows, wanted, others):
    table = columns(rows + [(99, 0)] * others)
    found = with_keys(table, np.array(wanted, np.int64))
    assert listed(found) == by_key([row for row in rows if row[0] in wanted])
