"""The builds that tools/cross/build makes, and how each is run."""

import subprocess
import zipfile

from harness import ENVIRONMENT, ROOT, Workspace

CROSS = ROOT / "build/cross"
WINE = {"WINEPREFIX": str(CROSS / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}


def wine(*arguments):
    """Debian's Wine needs a fixed address, on which a randomly placed heap now and then falls, and
    the process then fails to start. So addresses are not random, where the system allows that."""
    fixed = ["setarch", "--addr-no-randomize"]
    is_allowed = subprocess.run([*fixed, "true"], capture_output=True).returncode == 0
    return [*(fixed if is_allowed else []), "wine", *arguments]


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Foreign(Workspace):
    """A workspace in which `command` stands for ruletrace."""

    def __init__(self, folder, command, env=None):
        super().__init__(folder)
        folder.mkdir(exist_ok=True)
        self.command, self.env = command, env or {}

    def start(self, *arguments, env=None, **options):
        return super().start(*arguments, env={**self.env, **(env or {})}, **options)

    def cmd(self, line):
        """Types a line into cmd.exe. It goes by a variable, which Wine passes on as it is."""
        return subprocess.run(wine(CROSS / "helpers/type_line.exe"), cwd=self.folder,
                              env={**ENVIRONMENT, **self.env, "LINE": line}, encoding="utf-8",
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=300)


def unpack_for_windows(folder):
    [archive] = (CROSS / "windows").glob("*.zip")
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder / archive.stem


def compile_for_windows(output, *sources):
    output.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["x86_64-w64-mingw32-gcc", "-O1", *sources, "-o", output], check=True)
