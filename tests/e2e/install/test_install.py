"""An installation needs neither the source nor the build tree, and may be moved."""

import json
import os
import shlex
import subprocess

import pytest

from harness import BUILD, ENVIRONMENT, ROOT, SANITIZED
from puppet import judge

pytestmark = [pytest.mark.slow, pytest.mark.plain_build]

ENGINE = """
#include <ruletrace/kit.h>

static void attack(rt_play *play)
{
    rt_out_bool(rt_outcome(play), "hit", rt_chance(play, "hit", 1, 4));
}

int main(void)
{
    static const rt_rule rules[] = {{"r", NULL, attack}};
    return rt_serve("mine", "1.0", rules, 1);
}
"""
CASE = "outcomes: [{expect: {hit: true}, chance: 1/4}, {expect: {hit: false}, chance: 3/4}]"
FLAGS = ["-fsanitize=address,undefined"] if SANITIZED else []


def tool(work, *command, umask=-1, **env):
    result = subprocess.run(command, cwd=work.folder, env={**ENVIRONMENT, **env}, umask=umask,
                            capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def moved_installation(work, name):
    tool(work, "cmake", "--install", BUILD, "--prefix", work.folder / "first")
    return (work.folder / "first").rename(work.folder / name)


def assert_does_the_main_job(work, prefix):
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


def test_a_moved_installation_does_the_main_job(work):
    assert_does_the_main_job(work, moved_installation(work, "it's moved é"))


@pytest.mark.parametrize("language, source", [("C", "engine.c"), ("CXX", "engine.cpp")])
def test_cmake_finds_the_kit(work, language, source):
    prefix = moved_installation(work, "it's moved é")
    work.write(f"game/{source}", ENGINE)
    work.write("game/CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.16)
        project(game {language})
        find_package(ruletrace 0.1 REQUIRED)
        add_executable(engine {source})
        target_link_libraries(engine PRIVATE ruletrace::kit)
    """)
    tool(work, "cmake", "-S", "game", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}",
         f"-DCMAKE_{language}_FLAGS={' '.join(FLAGS)}")
    tool(work, "cmake", "--build", "out")
    assert f"ruletrace_DIR:PATH={prefix}/" in (work.folder / "out/CMakeCache.txt").read_text()
    assert judge(work, CASE, command="out/engine")["exact"] is True


def test_pkg_config_finds_the_kit(work):
    prefix = moved_installation(work, "moved here")
    found = {"PKG_CONFIG_LIBDIR": str(prefix / "lib/pkgconfig"), "PKG_CONFIG_PATH": ""}
    version = tool(work, "pkg-config", "--modversion", "ruletrace", **found)
    assert "ruletrace " + version == work.run("--version").stdout
    flags = shlex.split(tool(work, "pkg-config", "--cflags", "--libs", "ruletrace", **found))
    assert [flag.removeprefix(f"{flag[:2]}{prefix}/lib/pkgconfig/../../") for flag in flags] == [
        "include", "lib", "-lruletrace-kit"]
    tool(work, "cc", *FLAGS, work.write("engine.c", ENGINE), *flags, "-o", "engine")
    assert judge(work, CASE, command="./engine")["exact"] is True


def test_the_installed_kit_builds_as_one_source_file(work):
    kits = moved_installation(work, "moved") / "share/ruletrace/kits"
    tool(work, "cc", "-std=c11", f"-I{kits}", work.write("engine.c", ENGINE),
         kits / "ruletrace/kit.c", "-o", "engine")
    assert judge(work, CASE, command="./engine")["exact"] is True


def test_the_debian_package_does_the_main_job(work):
    tool(work, "cpack", "--config", BUILD / "CPackConfig.cmake", "-B", work.folder / "packages",
         umask=0o077)
    [package] = (work.folder / "packages").glob("ruletrace_*.deb")
    depends = tool(work, "dpkg-deb", "--field", package, "Depends")
    assert {"libc6", "libcsv3", "libgmp10", "libsqlite3-0", "libyaml-0-2"} <= set(
        depends.replace(",", "").split())
    assert "libsqlite3-0 (>= 3.37)" in depends
    listing = [line.split() for line in tool(work, "dpkg-deb", "-c", package).splitlines()]
    assert {(mode, owner) for mode, owner, *_ in listing} == {
        (mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--")}
    tool(work, "dpkg", "-x", package, "tree")
    for name in ("man/man1/ruletrace.1", "bash-completion/completions/ruletrace",
                 "zsh/vendor-completions/_ruletrace", "doc/ruletrace/copyright",
                 "doc/ruletrace/docs/protocol.md", "ruletrace/kits/ruletrace_kit.py"):
        assert (work.folder / "tree/usr/share" / name).is_file()
    assert os.access(work.folder / "tree/usr/share/ruletrace/cluster/slurm-record", os.X_OK)
    notices = (work.folder / "tree/usr/share/doc/ruletrace/copyright").read_text()
    for text in ((ROOT / "LICENSE").read_text(), "Yann Collet", "POSSIBILITY OF SUCH DAMAGE"):
        assert text in notices
    assert_does_the_main_job(work, work.folder / "tree/usr")
