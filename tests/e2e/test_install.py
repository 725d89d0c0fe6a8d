"""An installation needs neither the source nor the build tree, and may be moved."""

import json
import os
import subprocess

from harness import BUILD, ENVIRONMENT, ROOT


def test_a_moved_installation_does_the_main_job(work):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", work.folder / "first"], check=True,
                   capture_output=True)
    prefix = (work.folder / "first").rename(work.folder / "it's moved é")
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    links = work.folder / "links"
    links.mkdir()
    (links / "ruletrace").symlink_to(prefix / "bin/ruletrace")

    def run(*arguments, status=0):
        result = subprocess.run(["ruletrace", *arguments, "--json"], cwd=work.folder,
                                env={**ENVIRONMENT, "PATH": f"{links}{os.pathsep}{os.defpath}"},
                                capture_output=True, encoding="utf-8", timeout=300)
        assert result.returncode == status, result.stderr
        return json.loads(result.stdout or "null")

    for rule in (path.name for path in (ROOT / "golden").iterdir()):
        cases = run("check", f"ref:{rule}", "-e", f"ref:{rule}")["cases"]
        assert all(case["file"].startswith(str(prefix.resolve())) for case in cases)
    run("record", "ref:gem-usage", "-e", "ref:gem-usage@5.53", "--name", "a", "--count", "5")
    run("replay", "a", "-e", "ref:gem-usage@5.53")
    assert run("replay", "a", "-e", "ref:gem-usage@5.54", status=1)["differing"] > 0
    for name in ("include/ruletrace/kit.h", "lib/libruletrace-kit.a"):
        assert (prefix / name).is_file()

    # It was the installed engine that ran, and not the one in the build tree.
    (prefix / "libexec/ruletrace/gem-usage").unlink()
    run("replay", "a", "-e", "ref:gem-usage@5.53", status=2)
