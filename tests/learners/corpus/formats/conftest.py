import pytest

from learners.corpus.formats import Fields, read


@pytest.fixture
def add(tmp_path):
    """Save a file, and read it."""

    def add(name, content, **fields):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(path, fields=Fields(**fields)))

    return add
