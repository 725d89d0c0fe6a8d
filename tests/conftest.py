"""What pytest needs for all tests. The marks are listed in setup.cfg."""

import py_compile

import pytest

import cmocka
import engines
from harness import PYTHON_KIT, Workspace

pytest_plugins = ["extras"]


@pytest.fixture
def work(tmp_path):
    """The real program, run in an empty folder."""
    return Workspace(tmp_path)


def pytest_configure(config):
    """Compiles what thousands of engines import. They may write no bytecode of their own, which
    Python would trust by its source's size and time. This it checks by the source's hash."""
    if not hasattr(config, "workerinput"):
        for source in engines.__file__, PYTHON_KIT:
            py_compile.compile(source, doraise=True,
                               invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)


def pytest_collect_file(file_path, parent):
    if not file_path.name.endswith("_test.c"):
        return None
    program = cmocka.Program.from_parent(parent, path=file_path)
    program.add_marker("both_builds")
    return program


def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that no worker is left with one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
