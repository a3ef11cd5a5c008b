import pytest


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(content, name="edges.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def weights():
    """A graph's edges as {"a b": weight}."""
    return lambda graph: {f"{graph.ids[a]} {graph.ids[b]}": w for a, b, w in zip(*graph.edges, strict=True)}


@pytest.fixture(scope="session")
def counts():
    """A graph's import report as {what: count}."""
    return lambda graph: dict(zip(graph.report["what"], graph.report["count"], strict=True))
