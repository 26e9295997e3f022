import pytest

from kb.imports import loading
from tests import knowledge


@pytest.fixture
def load(db, tmp_path):
    """Imports text or bytes into the usual ontology."""
    knowledge.load()

    def run(content, name="file.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return loading.load(path, loading.Options(**options))

    return run
