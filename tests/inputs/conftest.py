import pytest

from tidings.inputs.reading import read
from tidings.model.story import ReadOptions


@pytest.fixture
def read_file(tmp_path):
    """Writes a file and gives what reading it yields."""

    def write_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(path, ReadOptions(**options)))

    return write_and_read
