"""Real git histories for the tests of `bisect`.

    history = History(work)
    history.commit("start")
    history.idle(5)
    history.commit("raise a", a=1)
    assert history.blamed(history.bisect("start")) == ["raise a"]

A commit is known by its subject. Each keyword of `commit` is a file in rules/, which the build
turns into a variable of a shell engine; None removes it. The outcome is {"a": a + more, "b": b}.
`broken` fails the build and `mute` the greeting; `hook` is code that runs before each reply, with
the scenario's `x`; `start` is code that runs before the greeting. Commits are written with
fast-import, and the work tree follows the last of them when a command is run.
"""

import os
import subprocess
import time
from pathlib import Path

from harness import ENVIRONMENT, Workspace

ENGINE = r"""
a=0 b=0 more=0 hook= start= mute=
. ./built
[ -z "$mute" ] || { echo "cannot find libgame.so" >&2; exit 3; }
eval "$start"
printf '\036{"protocol":1,"name":"toy","rules":[{"name":"r"}]}\n'
while read -r line; do
    id=${line#*\"id\":} x=${line#*\"x\":}
    id=${id%%[!0-9]*} x=${x%%[!0-9]*} out=$((a + more)) draws=
    eval "$hook"
    printf '\036{"id":%s,"steps":[{"draws":[%s],"outcome":{"a":%s,"b":%s}}]}\n' \
        "$id" "$draws" "$out" "$b"
done
"""

BUILD = r"""
printf '%s\n' "$RULETRACE_REV" >>"$BUILDS"
[ ! -e rules/broken ] || { echo "game.c:7: syntax error" >&2; exit 1; }
for file in rules/*; do
    read -r value <"$file"
    echo "${file#rules/}='$value'"
done >built
"""

CORPUS = "{rule: r, scenarios: [{id: all, given: {x: {$each: [1, 2, 3]}}}]}"
TOY = ("--build", "sh build.sh", "-e", "sh engine.sh")
FIRST_DATE = 1_600_000_000  # 2020-09-13T12:26:40Z


def data(text):
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class History:
    """A repository at NAME in the workspace. The evidence, the store, the list of builds and the
    folder for temporary files lie beside it."""

    def __init__(self, work, name="repo", files=None):
        self.outside = work
        self.work = Workspace(work.folder / name)
        self.corpus = work.write("corpus.yaml", CORPUS)
        self.store = work.folder / "store.db"
        self.scratch = work.folder / "tmp"
        self.build_list = work.write("builds", "")
        self.env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1",
                    "GIT_CEILING_DIRECTORIES": str(work.folder), "HOME": str(work.folder),
                    "XDG_CONFIG_HOME": str(work.folder), "TMPDIR": str(self.scratch),
                    "BUILDS": str(self.build_list), "OUTSIDE": str(work.folder)}
        self.first_files = files or {"engine.sh": ENGINE, "build.sh": BUILD, "rules/b": "0\n"}
        self.trees, self.ids, self.pending, self.last = {}, {}, [], None
        self.scratch.mkdir(exist_ok=True)
        self.work.folder.mkdir()
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, feed=None, cwd=None, status=0):
        done = subprocess.run(["git", "-c", "protocol.file.allow=always", *map(str, arguments)],
                              cwd=cwd or self.work.folder, env={**ENVIRONMENT, **self.env},
                              input=feed, capture_output=True)
        assert done.returncode == status, done
        return done.stdout.decode()

    def commit(self, subject, on=None, merging=(), files=None, **rules):
        """Commits on the last commit, or `on` another; with on=False it is a new root. A merge
        holds its first parent's files, and whatever the keywords say that it brings. In `files`,
        a pair of a mode and an id is a submodule."""
        on = self.last if on is None else on
        tree = {**(self.trees[on] if on else self.first_files), "notes": subject, **(files or {})}
        tree.update({f"rules/{k}": None if v is None else f"{v}\n" for k, v in rules.items()})
        self.trees[subject] = {path: text for path, text in tree.items() if text is not None}
        marks = {name: number + 1 for number, name in enumerate(self.trees)}
        lines = [b"reset refs/heads/main\ncommit refs/heads/main\nmark :%d\n" % marks[subject],
                 b"committer Test <test@example.invalid> %d +0000\n"
                 % (FIRST_DATE + marks[subject] - 1), data(subject)]
        for word, parent in [("from", on)] * bool(on) + [("merge", other) for other in merging]:
            lines.append(f"{word} :{marks[parent]}\n".encode())
        lines.append(b"deleteall\n")
        for path, text in self.trees[subject].items():
            lines.append(f"M {text[0]} {text[1]} {path}\n".encode() if isinstance(text, tuple)
                         else f"M 644 inline {path}\n".encode() + data(text))
        self.pending += lines
        self.last = subject
        return subject

    def idle(self, count):
        """Commits that change no behaviour."""
        return [self.commit(f"idle {len(self.trees)}") for _ in range(count)]

    def settle(self):
        if not self.pending:
            return
        marks = self.work.folder / ".git" / "marks"
        self.git("fast-import", "--quiet", "--force", f"--import-marks-if-exists={marks}",
                 f"--export-marks={marks}", feed=b"".join(self.pending))
        self.git("reset", "-q", "--hard")
        ids = dict(line.split() for line in marks.read_text().splitlines())
        self.ids = {name: ids[f":{number + 1}"] for number, name in enumerate(self.trees)}
        self.pending = []

    def id(self, subject):
        self.settle()
        return self.ids[subject]

    def names(self, ids):
        subjects = {commit: name for name, commit in self.ids.items()}
        return [subjects.get(commit, commit) for commit in ids]

    def command(self, old, *more, new="HEAD", toy=TOY):
        """The arguments of a bisect, judged by the corpus unless `more` names other evidence."""
        self.settle()
        is_named = {"--golden", "--corpus", "--run"} & set(more)
        evidence = () if is_named else ("--corpus", self.corpus)
        return ("bisect", self.ids.get(old, old), self.ids.get(new, new), *toy, *evidence,
                "--db", self.store, "-j", 1, *more)

    def run(self, *arguments, env=None, **options):
        self.settle()
        self.build_list.write_text("")
        return self.work.run(*arguments, env={**self.env, **(env or {})}, **options)

    def bisect(self, old, *more, new="HEAD", toy=TOY, env=None, **options):
        command = self.command(old, *more, new=new, toy=toy)
        self.build_list.write_text("")
        return self.work.json(*command, env={**self.env, **(env or {})}, **options)

    def refused(self, old, *more, new="HEAD", toy=TOY, **options):
        return self.work.refused(*self.command(old, *more, new=new, toy=toy), env=self.env,
                                 **options)

    def built(self):
        """What the last command really built, in order."""
        return self.names(self.build_list.read_text().splitlines())

    def blamed(self, result):
        """For each change, its commit's subject, or the list of its candidates' subjects."""
        for change in result["changes"]:
            alone = len(change["candidates"]) == 1
            assert change["revision"] == (change["candidates"][0] if alone else None)
        found = [self.names(change["candidates"]) for change in result["changes"]]
        return [names[0] if len(names) == 1 else names for names in found]


def one_change(work, **change):
    """start, three idle commits, change, three idle commits."""
    history = History(work)
    history.commit("start")
    history.idle(3)
    history.commit("change", **(change or {"a": 1}))
    history.idle(3)
    return history


def differences(change):
    return [(group["kind"], group["fields"], group["count"]) for group in change["groups"]]
