import pytest


@pytest.fixture(autouse=True)
def in_parallel(two_threads):
    pass
