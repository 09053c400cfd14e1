"""However a file is damaged, reading it gives stories and rejects, and never an exception."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.inputs.samples import FILES
from tidings.model.story import Reject

shares = st.floats(0, 1)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(start=shares, length=st.sampled_from([0, 1, 20, 10**6]), junk=st.binary(max_size=6))
def test_a_damaged_file_is_read_or_listed(read_file, name, start, length, junk):
    content, at = FILES[name], int(start * len(FILES[name]))
    items = read_file(name, content[:at] + junk + content[at + length :])
    assert items, "it was dropped in silence"
    for item in items:
        if isinstance(item, Reject):
            assert item.reason
        else:
            words = item.title + item.text
            assert words.encode()
            assert "\0" not in words
