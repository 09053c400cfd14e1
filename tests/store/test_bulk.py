import pytest
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from tidings.store.bulk import insert_rows, replace_rows
from tidings.store.tables.derived import analyses
from tidings.store.tables.received import sources


def stored(db, table):
    with db.read() as connection:
        return connection.execute(select(table).order_by(*table.primary_key)).all()


@pytest.mark.parametrize("count", [1, 100])
def test_values_are_stored_as_given(each_db, count):
    rows = [(n, "Ünï, tab\t, line\n, \\N, \\. and 100%s", None, "") for n in range(count)]
    blobs = [(n, bytes(range(256))) for n in range(count)]
    with each_db.write() as connection:
        insert_rows(connection, sources, rows)
        replace_rows(connection, analyses, blobs)
    assert stored(each_db, sources) == rows
    assert stored(each_db, analyses) == blobs


def test_the_last_row_with_a_key_takes_the_place_of_the_others(each_db):
    rows = [(number % 3_000, str(number), None, None) for number in range(6_000)]
    with each_db.write() as connection:
        insert_rows(connection, sources, rows[:10])
        replace_rows(connection, sources, rows)
    assert stored(each_db, sources) == rows[3_000:]


def test_a_refused_row_raises_the_same_error_on_both_databases(each_db):
    with pytest.raises(IntegrityError), each_db.write() as connection:
        insert_rows(connection, sources, [(1, "Post", None, None)] * 100)
    assert stored(each_db, sources) == []
