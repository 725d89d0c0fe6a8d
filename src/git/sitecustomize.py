"""Keeps a Python program in a scratch checkout from importing the game from the work tree.

A game that is installed with `pip install -e .` is imported from the work tree, whatever the
current folder. Python runs this file as it starts, and those imports then come from the same place
in the checkout. A copy that `pip install .` made cannot be moved so, and importing it is refused.
Folders that the command itself names, as that of its script, are left as they are.
"""

import glob
import importlib.machinery
import importlib.util
import json
import os
import sys
from types import ModuleType
from typing import Iterator, Optional, Sequence, Tuple
from urllib.parse import unquote, urlparse

HERE = os.path.normpath(os.path.dirname(__file__))
WORK_TREE = os.path.normpath(os.environ["RULETRACE_WORK_TREE"])
CHECKOUT = os.path.normpath(os.environ["RULETRACE_CHECKOUT"])
Spec = importlib.machinery.ModuleSpec


def is_within(path: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(folder, ""))


def is_source(path: str) -> bool:
    """Whether this is in the work tree, and no part of a Python that is kept there."""
    prefixes = {os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)}
    return (is_within(path, WORK_TREE) and not is_within(path, os.path.dirname(HERE))
            and not {"site-packages", "dist-packages"} & set(path.split(os.sep))
            and not any(is_within(path, prefix) and not is_within(WORK_TREE, prefix)
                        for prefix in prefixes))


def in_checkout(path: str) -> str:
    inner = os.path.relpath(os.path.realpath(path), WORK_TREE)
    return os.path.normpath(os.path.join(CHECKOUT, inner))


def local_installations() -> Iterator[Tuple[str, str]]:
    """Each .dist-info outside the checkout that pip made from a folder, with that folder."""
    for site in sys.path:
        for path in glob.glob(os.path.join(glob.escape(site), "*.dist-info", "direct_url.json")):
            with open(path, encoding="utf-8") as file:
                origin = json.load(file)
            if "dir_info" in origin and not is_within(site, CHECKOUT):
                source = unquote(urlparse(origin["url"]).path)
                yield os.path.dirname(path), source.lstrip("/") if os.name == "nt" else source


def installed_files(record_folder: str) -> Iterator[str]:
    with open(os.path.join(record_folder, "RECORD"), encoding="utf-8") as record:
        for line in record:
            name = line.rsplit(",", 2)[0].replace("/", os.sep)
            yield os.path.join(os.path.dirname(record_folder), name)


class Finder:
    def __init__(self) -> None:
        self.copied = set()  # files that were installed from the work tree
        self.shared = set()  # files and folders that the checkout's build installed outside it
        for record_folder, source in local_installations():
            if is_within(source, CHECKOUT):
                self.shared |= {source, *installed_files(record_folder)}
            elif is_source(source):
                self.copied |= set(installed_files(record_folder))

    def check(self, name: str, path: str) -> None:
        """Exits, since the program might catch an ImportError and go on."""
        if path in self.copied and not os.path.basename(path).startswith("__editable__"):
            sys.exit(f"ruletrace: `{name}` is a copy that was installed from the work tree, and so "
                     "is not this revision's; install it with `pip install -e`")
        if path in self.shared or self.shared and is_within(path, CHECKOUT):
            sys.exit(f"ruletrace: the build installed `{name}` into a Python that the work tree "
                     "uses too; have it make a virtual environment in the checkout")

    def find_spec(self, name: str, path: Optional[Sequence[str]] = None,
                  target: Optional[ModuleType] = None) -> Optional[Spec]:
        others = (finder for finder in sys.meta_path
                  if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (other.find_spec(name, path, target) for other in others)), None)
        if not spec:
            return None
        file = spec.origin if spec.has_location else None
        if file:
            self.check(name, file)

        def is_astray(place: str) -> bool:
            return is_source(place) and os.path.dirname(os.path.abspath(place)) not in [
                os.path.abspath(entry) for entry in (sys.path if path is None else path)]

        folders = list(spec.submodule_search_locations or ())
        if not any(map(is_astray, folders or filter(None, [file]))):
            return spec
        folders = [in_checkout(folder) if is_astray(folder) else folder for folder in folders]
        if not file:  # a namespace package
            spec.submodule_search_locations = folders
            return spec
        if not os.path.exists(in_checkout(file)):
            raise ModuleNotFoundError(f"`{name}` is in the work tree, but not in this revision",
                                      name=name)
        return importlib.util.spec_from_file_location(name, in_checkout(file),
                                                      submodule_search_locations=folders or None)


def run_the_systems_own() -> None:
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


def install() -> None:
    named = [os.path.abspath(entry) for entry in os.environ["PYTHONPATH"].split(os.pathsep)]
    sys.path[:] = [in_checkout(entry) if entry not in named and is_source(entry) else entry
                   for entry in sys.path if entry != HERE]
    sys.meta_path.insert(0, Finder())


try:
    install()
except Exception as error:  # Python would only warn, and go on with the work tree's code
    sys.exit(f"ruletrace: cannot tell where this Python imports the game from: {error}")
run_the_systems_own()
