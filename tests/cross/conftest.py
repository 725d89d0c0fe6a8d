"""These tests need the builds of tools/cross/run, which is what runs them."""

import subprocess

import pytest

from harness import ENVIRONMENT, ROOT
from targets import (CROSS, WINE, Foreign, compile_for_windows, unpack_for_windows, windows_path,
                     wine)


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    """The zip, unpacked in an awkward place. One Wine server serves all the tests."""
    environment = {**ENVIRONMENT, **WINE}
    quiet = dict(stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    (CROSS / "wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent=600"], env=environment, check=True, **quiet)
    try:
        subprocess.run(wine("winecfg", "-v", "win10"), env=environment, check=True, **quiet)
        kit = [f"-I{ROOT / 'include'}", CROSS / "windows/libruletrace-kit.a"]
        for source in (ROOT / "tests/cross/helpers").glob("*.c"):
            compile_for_windows(CROSS / f"helpers/{source.stem}.exe", source, *kit)
        yield unpack_for_windows(tmp_path_factory.mktemp("zip") / "Jeux vidéo (x86) & 遊戯")
    finally:
        subprocess.run(["wineserver", "--kill"], env=environment, check=False)


@pytest.fixture
def windows(installation, tmp_path):
    """ruletrace.exe under Wine, in an empty folder whose name has a space and accents."""
    path = ";".join(map(windows_path, (installation / "bin", CROSS / "helpers")))
    return Foreign(tmp_path / "mon café ☕", wine(installation / "bin/ruletrace.exe"),
                   {**WINE, "WINEPATH": path})
