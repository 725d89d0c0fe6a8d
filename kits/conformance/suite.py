"""Holds a kit to the protocol, by running its conformance engine. See docs/new-kit.md."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import secrets
import select
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from cases import Case, cases, rules_needed
from lines import Source
from model import Json, in_order, rank, reply_to

TIMEOUT_S = 300
ACCEPT_PAUSE_S = 0.05  # how soon an engine that exits without connecting is noticed
TCP = "tcp:"
SHOWN_FAULTS = 10
UNASKED_EVERY = 7  # some requests of a watched engine do not ask for lines
RULES = {"once": "2e", "script": None}
OPTIONAL_RULES = {"bots": "weights, bots and decimals", "pools": "pools",
                  "exceptions": "exceptions that leave a pool"}  # and what each tests


class Broken(Exception):
    """The engine's replies cannot be read."""


def canonical(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def run(command: str, lines: bytes, settings: dict[str, str]) -> tuple[int, bytes, bytes]:
    """The exit status, the standard output and the standard error."""
    with subprocess.Popen(command, shell=True, env={**os.environ, **settings},
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True) as engine:
        try:
            output, log = engine.communicate(lines, TIMEOUT_S)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(engine.pid, signal.SIGKILL)
            raise Broken("the engine had not finished") from None
    return engine.returncode, output, log


def exchange(connection: socket.socket, lines: bytes) -> bytes:
    """All that the engine sends. Its input stays open until it has answered, as some hosts need."""
    received = []
    with connection, connection.makefile("rb") as messages, ThreadPoolExecutor() as sender:
        sender.submit(connection.sendall, lines)
        for _ in range(lines.count(b"\n") + 2):  # with the secret and the greeting
            received.append(messages.readline())
        with contextlib.suppress(OSError):  # it may have died
            connection.shutdown(socket.SHUT_WR)
        return b"".join(received) + messages.read()


def run_over_tcp(command: str, lines: bytes, settings: dict[str, str]) -> tuple[int, bytes, bytes]:
    """The exit status, what came on the connection after the secret, and all that was printed."""
    secret, received = secrets.token_hex(), None
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as runner:
        told = {"RULETRACE_CONNECT": "%s:%d" % server.getsockname(), "RULETRACE_TOKEN": secret}
        engine = runner.submit(run, command, b"", {**settings, **told})
        while received is None and not engine.done():
            if select.select([server], [], [], ACCEPT_PAUSE_S)[0]:
                with contextlib.suppress(ConnectionError):
                    received = exchange(server.accept()[0], lines)
        status, output, errors = engine.result()
    first_line, _, messages = (received or b"").partition(b"\n")
    if received and first_line.rstrip(b"\r") != secret.encode():
        raise Broken("the first line on the connection is not the secret")
    return status, messages, output + errors


def converse(command: str, requests: list[Json], **settings: str) -> list[Json]:
    """The greeting and the replies of one process."""
    lines = "".join(canonical(request) + "\n" for request in requests).encode()
    if command.startswith(TCP):
        status, output, log = run_over_tcp(command[len(TCP):], lines, settings)
    else:
        status, output, log = run(command, lines, settings)
    messages = [part.split(b"\n")[0] for part in output.split(b"\x1e")[1:]]
    if status != 0 or len(messages) != 1 + len(requests):
        raise Broken(f"the engine sent {len(messages)} of {1 + len(requests)} messages, and exited "
                     f"with {status}\n{log[-2000:].decode(errors='replace')}")
    try:
        return [json.loads(message.decode()) for message in messages]
    except json.JSONDecodeError as error:
        raise Broken(f"a message is not JSON: {error}: {error.doc[:200]}") from None


def plain_draw(label: str, lo: int, hi: int, value: int, cuts: Any = None) -> list[Any]:
    return [label, lo, hi, value, cuts and sorted({cut for cut in cuts if lo < cut <= hi})]


def plain_marks(reply: Json) -> list[Any]:
    """A refused step needs no marks unless it rolled, and none for the pools that it leaves."""
    marks, steps = list(reply.get("pools") or []), reply.get("steps") or []
    refused = sum(step.get("outcome") is not None for step in steps)
    while (reply.get("rejected") is not None and marks and marks[-1][0] == refused
           and (len(marks[-1]) == 2 or refused == len(steps))):
        marks.pop()
    return marks


def meaning(reply: Json) -> Json:
    """A reply without the freedoms that the protocol leaves to a kit."""
    failed = reply.get("error") is not None
    return {
        "id": reply.get("id"),
        "steps": [{"draws": [plain_draw(*draw) for draw in step.get("draws") or []],
                   "outcome": step.get("outcome")}
                  for step in reply.get("steps") or [] if not failed],
        "done": reply.get("done") or False,
        "choices": [[step, name, in_order(options), *rest]
                    for step, name, options, *rest in reply.get("choices") or []],
        **{key: reply.get(key) or [] for key in ("notes", "weights", "bots")},
        "states": [] if failed else reply.get("states") or [],
        "pools": [] if failed else plain_marks(reply),
    }


def differences(expected: Json, reply: Json) -> Iterator[str]:
    for key in "rejected", "error":
        text = reply.get(key)
        if (text is None) != (key not in expected) or expected.get(key, "") not in (text or ""):
            wanted = f"text with {expected[key]!r}" if key in expected else "none"
            yield f"{key}: expected {wanted}, got {text!r}"
    if reply.get("step") not in (None, expected.get("step")):
        yield f"step: expected {expected.get('step')}, got {reply['step']}"
    got = meaning(reply)
    for key, wanted in meaning(expected).items():
        if rank(got[key]) != rank(wanted):
            yield f"{key}: expected {canonical(wanted)[:400]}, got {canonical(got[key])[:400]}"


def greeting_faults(greeting: Json, dice: str | None) -> Iterator[str]:
    rules = {rule["name"]: rule.get("edition") for rule in greeting.get("rules", [])}
    wanted = {"protocol": 1, "name": "conformance", "version": "1.0", "dice": dice}
    if not RULES.items() <= rules.items() or any(greeting.get(k) != v for k, v in wanted.items()):
        yield f"the greeting: expected {wanted} and the rules {RULES}, got {greeting}"


def converse_watched(command: str, requests: list[Json], entries: list[Json] | None) -> list[Json]:
    """With no entries, the watch list's file does not exist."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "watch.json")
        if entries is not None:
            path.write_bytes(canonical(entries).encode())
        return converse(command, requests, RULETRACE_WATCH=str(path))


def line_faults(command: str, path: Path | None, requests: list[Json],
                unwatched: list[Json]) -> Iterator[str]:
    found = map(Source, [path] if path else filter(Path.is_file, sorted(Path().glob("engine.*"))))
    source = next((each for each in found if not each.lacks()), None)
    if not source:
        yield "the kit tells lines, so give --source the engine's source, with all its markers"
        return
    if converse_watched(command, [], None)[0].get("lines"):
        yield "the greeting has lines, though the watch list cannot be read"
    requests = [{**request, "lines": True} if i % UNASKED_EVERY else request
                for i, request in enumerate(requests)]
    for is_whole in False, True:
        _, *replies = converse_watched(command, requests, source.watch_list(is_whole))
        for plain, reply in zip(unwatched, replies):
            if (meaning(plain), plain.get("site")) != (meaning(reply), reply.get("site")):
                yield f"watching changes the reply with id {plain.get('id')}"
        try:
            yield from source.faults(requests, replies, is_whole)
        except (AttributeError, KeyError, TypeError, ValueError):
            yield "lines or code has the wrong shape"


def judge(command: str, source: Path | None, suite: list[Case],
          own_greeting: Json) -> tuple[list[str], list[str]]:
    """The faults, and remarks on what is optional and the kit leaves out."""
    requests = [request for _, request in suite]
    greeting, *replies = converse(command, requests)
    faults = [*greeting_faults(greeting, None), *greeting_faults(own_greeting, "own")]
    ignores_brief = False
    marks_pools = any(reply.get("pools") for reply in replies)
    for (name, request), reply in zip(suite, replies):
        if request.get("offset") and not greeting.get("offset"):
            continue
        if not marks_pools:
            request = {**request, "pools": None}
        try:
            found = "\n  ".join(differences(reply_to(request, heeds_brief=True), reply))
            if found and not any(differences(reply_to(request), reply)):
                found, ignores_brief = "", True
        except (AttributeError, TypeError, ValueError):
            found = f"the reply has the wrong shape: {canonical(reply)[:400]}"
        if found:
            faults.append(f"{name} (id {request['id']})\n  {found}")

    failures = [reply for (name, _), reply in zip(suite, replies) if name.startswith("fail")]
    here, here_again, there, there_again = sites = [reply.get("site") for reply in failures]
    if any(sites) and not (all(sites) and here == here_again != there == there_again):
        faults.append(f"two places should have one site each, but have {sites}")
    absent = [key for key in ("step", "site") if any(r.get(key) is None for r in failures)]
    remarks = [f"errors have no {' or '.join(absent)}"] if absent else []
    remarks += ["brief is ignored"] * ignores_brief
    if not marks_pools and any(request["rule"] == "pools" for request in requests):
        remarks.append("pools is ignored")
    remarks += ["the greeting has no offset"] * (not greeting.get("offset"))
    if not converse_watched(command, [], [])[0].get("lines"):
        remarks.append("it tells no lines")
    elif not faults:
        faults += line_faults(command, source, requests, replies)
    return faults, remarks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("command", nargs="?",
                        help="the shell command that runs the engine, or tcp:COMMAND")
    action.add_argument("--list", action="store_true",
                        help="print each request and its reply, as JSON lines")
    parser.add_argument("--source", type=Path,
                        help="the engine's source, if it is not engine.* in this folder")
    options, suite = parser.parse_args(), cases()
    if options.list:
        for name, request in suite:
            print(canonical({"name": name, "request": request, "reply": reply_to(request)}))
        return 0
    try:
        [greeting] = converse(options.command, [], OWN_DICE="1")
        announced = {rule["name"] for rule in greeting.get("rules", [])}
        for rule, subject in OPTIONAL_RULES.items():
            if rule not in announced:
                suite = [case for case in suite if rule not in rules_needed(case[1])]
                print(f'The engine has no rule "{rule}", so {subject} are not tested.')
        faults, remarks = judge(options.command, options.source, suite, greeting)
    except (Broken, OSError, UnicodeDecodeError) as error:
        print(f"FAILED: {error}")
        return 1
    for fault in faults[:SHOWN_FAULTS]:
        print(fault)
    remark = f"; {' and '.join(remarks)}, which is allowed" if remarks else ""
    print(f"FAILED: {len(faults)} faults" if faults else f"ok: {len(suite)} requests{remark}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
