"""The fixture that every end-to-end test uses: the real program, run in an empty folder."""

import pytest

from harness import Workspace


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)
