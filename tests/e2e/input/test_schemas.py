"""The JSON Schemas, held against the real reader in both directions."""

import json
import re

import jsonschema
import pytest
import yaml

from harness import ROOT
from puppet import puppet

SCHEMAS = {kind: json.loads((ROOT / f"tools/schemas/{kind}.schema.json").read_text())
           for kind in ("golden", "corpus", "project")}


def schema_errors(kind, document):
    return [e.message for e in jsonschema.Draft7Validator(SCHEMAS[kind]).iter_errors(document)]


def reader_error(work, kind, document):
    """The reader's complaint about the document, or None. What an engine makes of it is no matter.
    """
    name = "ruletrace.yaml" if kind == "project" else "file.yaml"
    work.write(name, json.dumps(document))
    work.write("fine.yaml", "{rule: r, cases: [{id: a, dice: {}}]}")
    arguments = {"golden": ["check", name], "corpus": ["record", name],
                 "project": ["check", "fine.yaml"]}[kind]
    with work.start(*arguments, "-e", puppet(work), "-j", 1) as process:
        message = process.communicate()[1]
    assert process.returncode in (0, 1, 2), message
    return message if re.search(rf"{name}:\d+:\d+: ", message) else None


# Where a piece of YAML stands: the kind of file, and the document around it.
PLACES = {
    "golden": ("golden", "{%s}"),
    "head": ("golden", "{rule: r, cases: [{id: a, dice: {}}], %s}"),
    "case": ("golden", "{rule: r, cases: [{id: a, %s}]}"),
    "source": ("golden", "{rule: r, cases: [{id: a, dice: {}}], source: {%s}}"),
    "step": ("golden", "{rule: r, cases: [{id: a, steps: [{dice: {}}, {%s}]}]}"),
    "outcome": ("golden", "{rule: r, cases: [{id: a, outcomes: [{%s}]}]}"),
    "pattern": ("golden", "{rule: r, cases: [{id: a, expect: {x: [{%s}]}}]}"),
    "value": ("golden", "{rule: r, cases: [{id: a, dice: {}, given: {x: [{%s}]}}]}"),
    "corpus": ("corpus", "{%s}"),
    "entry": ("corpus", "{rule: r, scenarios: [{id: a, %s}]}"),
    "template": ("corpus", "{rule: r, scenarios: [{id: a, given: {x: [{%s}]}}]}"),
    "list": ("corpus", "{rule: r, scenarios: [{id: a, given: {x: {$list: {%s}}}}]}"),
    "project": ("project", "{%s}"),
}


def placed(place, text):
    kind, around = PLACES[place]
    return kind, yaml.safe_load(around % text)


@pytest.mark.parametrize("kind", SCHEMAS)
def test_the_schema_is_one(kind):
    jsonschema.Draft7Validator.check_schema(SCHEMAS[kind])


@pytest.mark.parametrize("kind, patterns", [
    ("golden", ["golden/**/*.yaml", "kits/**/golden/**/*.yaml"]),
    ("corpus", ["corpus/**/*.yaml", "kits/**/corpus/**/*.yaml"]),
    ("project", ["ruletrace.yaml", "kits/**/ruletrace.yaml"]),
])
def test_shipped_files_are_valid(kind, patterns):
    for pattern in patterns:
        paths = [path for path in ROOT.glob(pattern) if "node_modules" not in path.parts]
        assert paths, pattern
        for path in paths:
            for document in yaml.safe_load_all(path.read_text()):
                assert schema_errors(kind, document) == [], path


@pytest.mark.parametrize("place", [place for place in PLACES if place != "head"])
def test_both_know_the_same_keys_and_each_is_described(work, place):
    is_operator = place in ("pattern", "value", "template")
    kind, document = placed(place, "$qqqqqqqqqqqq: 1" if is_operator else "qqqqqqqqqqqq: 1")
    known = reader_error(work, kind, document).split(", of: ")[1].strip().split(", ")

    definitions = SCHEMAS[kind]["definitions"]
    properties = (SCHEMAS[kind] if place == kind else definitions[place])["properties"]
    assert sorted(properties) == sorted(known)
    for key, schema in properties.items():
        assert "description" in schema or "description" in definitions[key], key
    assert schema_errors(kind, document)


GOOD = {
    "golden": ["rule: r, cases: []", "rule: r, cases: null", "rule: 5, cases: [], $schema: x"],
    "head": ["editions: 5.5", "editions: [a, 5.5]", "source: A book", "source: {url: u}",
             "basis: recorded", "given: null", "cite: 3", "given: {$literal: {$ref: 1}}"],
    "case": ["expect: {x: 1}", "rejected: true", "rejected: why", "dice: {}", "dice: {d: '3'}",
             "offers: {m: [1]}", "steps: [{offers: {m: {$not: {$contains: a}}}}]",
             "steps: 2, offers: {m: {$absent: false}}", "rejected: true, offers: {m: [a]}",
             "expect: {x: 1}, rejected: false", "expect: {x: 1}, force: {d: [1, 2], e: 1}",
             "expect: {x: 1}, seed: 18446744073709551615", "expect: {x: 1}, seed: '0xff'",
             "steps: [{}], expect: {x: 1}", "steps: [{}, {rejected: true}]",
             "expect: {$not: {x: 1}}"],
    "step": ["", "do: {a: 1}, expect: {x: 1}, force: {d: 1}, note: n", "do: null"],
    "outcome": ["expect: {x: 1}", "steps: [{x: 1}]", "steps: []",
                *(f"expect: {{x: 1}}, chance: {chance}"
                  for chance in ("1/4", "1 / 4", "25%", "12.5 %", "0.25", "1", "'2.5e-1'"))],
    "pattern": ["$between: [1, 2.5]", "$between: ['1', '2']", "$near: [-1, 0]", "$one-of: [1]",
                "$unordered: []", "$contains: {a: {$not: 1}}", "$absent: false", "'': 1",
                "$literal: {$x: 1, y: 2}"],
    "value": ["$literal: {$int: 1}", "a$: 1"],
    "corpus": ["rule: r, scenarios: []", "rule: r, scenarios: null, note: n"],
    "entry": ["always: [{id: p, holds: x > 1}]", "explore: {cells: [x]}", "finally: null",
              "sometimes: [{id: p, when: true, holds: x, basis: derived, editions: a}]",
              "", "count: 2", "count: '2'", "given: null", "given: {$each: [{a: 1}, {}]}",
              "steps: [{}, {$one-of: [{a: 1}]}]", "steps: {$list: {min: 1, max: 2, of: {}}}",
              "steps: {$one-of: [[{}], [{}, {}]]}", "steps: {$literal: [{$a: 1}]}", "steps: null"],
    "template": ["$int: [-1, 1]", "$float: [0, 0.5]", "$bool: 1", "$each: [{$int: [1, 2]}]",
                 "$literal: {$between: 1}"],
    "list": ["max: 0, of: 1", "min: 1, max: 2, unique: true, of: {$int: [1, 9]}"],
    "project": ["", "engines: null", "engines: {a: ./a, b: 'ref:gem-usage'}", "golden: g",
                "corpus: [a, b]", "db: x.db", "build: make", "$schema: x"],
}
BAD = {
    "golden": ["rule: r", "cases: []", "rule: '', cases: []", "rule: [r], cases: []",
               "rule: r, cases: {}", "rule: r, cases: [{dice: {}}]"],
    "head": ["editions: []", "editions: {a: 1}", "source: [a]", "basis: guessed", "given: [1]",
             "note: [a]", "given: {$literal: 1}"],
    "case": ["", "expect: {}", "expect: 1", "expect: null", "rejected: false", "rejected: ''",
             "offers: {}", "offers: [a]", "offers: {m: a}", "offers: {m: {a: 1}}",
             "offers: {m: {$absent: true}}", "offers: {$not: {m: [a]}}",
             "rejected: null", "force: {d: 1}", "dice: {}, force: {}", "dice: [1]",
             "dice: {d: 1.5}", "dice: {d: [x]}", "rejected: true, expect: {x: 1}", "steps: []",
             "steps: [{}]", "steps: [{dice: {}}], rejected: true", "outcomes: []",
             "dice: {}, seed: -1", "dice: {}, seed: 18446744073709551616", "dice: {}, seed: x",
             "seed: 1, outcomes: [{expect: {x: 1}}]",
             "rejected: true, outcomes: [{expect: {x: 1}}]"],
    "step": ["do: 1", "dice: {}, force: {}", "rejected: why, expect: {x: 1}"],
    "outcome": ["", "chance: 1", "expect: {x: 1}, steps: [{x: 1}]", "steps: [1]",
                *(f"expect: {{x: 1}}, chance: {chance}" for chance in ("0", "1.5", "half", "[1]"))],
    "pattern": ["$between: [1]", "$between: [a, b]", "$near: [1, -1]", "$one-of: []", "$one-of: 1",
                "$unordered: {}", "$absent: 1", "$not: 1, y: 2", "$not: {$int: [1, 2]}"],
    "value": ["$between: [1, 2]", "$int: [1, 2]", "$literal: 1, y: 2"],
    "corpus": ["rule: r", "scenarios: []", "rule: r, scenarios: [{}]", "rule: r, scenarios: 1"],
    "entry": ["always: [{id: p}]", "always: x", "explore: {}", "explore: {cells: []}",
              "finally: [{id: save-and-load, holds: x}]",
              "count: 0", "count: 1.5", "count: many", "count: 2000000001", "given: [1]",
              "given: {$int: [1, 2]}", "given: {$each: [1]}", "steps: []", "steps: [1]",
              "steps: {}", "steps: {a: 1}", "steps: {$list: {max: 2, of: {}}}",
              "steps: {$list: {min: 1, max: 2, of: 1}}", "steps: {$one-of: [{}]}"],
    "template": ["$int: [1, 2.5]", "$int: 1", "$float: [1, 2, 3]", "$bool: 2", "$bool: true",
                 "$each: []", "$one-of: a", "$int: [1, 2], y: 1", "$not: 1"],
    "list": ["max: 1", "of: 1", "min: -1, max: 1, of: 1", "max: 100001, of: 1",
             "max: 1, of: 1, unique: 1"],
    "project": ["engines: [a]", "engines: {a: ''}", "engines: {a: [b]}", "engines: {'': a}",
                "golden: []", "corpus: {a: 1}", "db: ''", "build: [make]"],
}


@pytest.mark.slow
@pytest.mark.parametrize("place, text, is_good", [
    (place, text, table is GOOD) for table in (GOOD, BAD) for place in table
    for text in table[place]])
def test_both_give_the_same_verdict(work, place, text, is_good):
    kind, document = placed(place, text)
    complaints = reader_error(work, kind, document), schema_errors(kind, document)
    assert [not complaint for complaint in complaints] == [is_good, is_good], complaints


def test_both_take_the_same_seeds(work):
    most = 2**64 - 1
    near = [most + sign * 10**power for power in range(20) for sign in (1, -1)]
    seeds = {**{str(number): number <= most for number in [most, *near]},
             **dict.fromkeys([0, 5.0, 1e19, most, f"00{most}", hex(most), "0x0" + "f" * 16], True),
             **dict.fromkeys([-1, 0.5, 2e19, most + 1, hex(most + 1), "0x", "0X1", "+5", "5.0",
                              "5\n", "", True, None], False)}
    for seed, is_good in seeds.items():
        document = {"rule": "r", "cases": [{"id": "a", "dice": {}, "seed": seed}]}
        work.write("file.json", json.dumps(document))
        message = work.refused("check", "file.json", "-e", "unused", "--only", "none")
        assert ("seed must be" not in message) == is_good, seed
        assert (not schema_errors("golden", document)) == is_good, seed
