"""A damaged document gives a clear refusal, or else something that is safe to play."""

import io
import json
import tracemalloc
import zipfile
from functools import cache

import numpy as np
import pytest
from files.made_documents import edited, facts, raced
from hypothesis import given, settings
from hypothesis import strategies as st

from slopewise.data.errors import InputError
from slopewise.files.document_file import document_bytes, parse_document
from slopewise.learn.race import Race
from slopewise.learn.state import EXAMPLES, PLACE, SETTLED, STEP


@cache
def sound(make=edited):
    return document_bytes(make())


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {
            name.removesuffix(".npy"): (np.load if name.endswith(".npy") else json.load)(
                io.BytesIO(archive.read(name))
            )
            for name in archive.namelist()
        }


def zipped(members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name, value in members.items():
            with archive.open(name if name.endswith(".json") else f"{name}.npy", "w") as target:
                if isinstance(value, np.ndarray):
                    np.save(target, value)
                else:
                    target.write(value if isinstance(value, bytes) else json.dumps(value).encode())
    return stream.getvalue()


def changed(where, value, make=edited):
    members = holder = members_of(sound(make))
    for key in where[:-1]:
        holder = holder[key]
    holder[where[-1]] = value
    return zipped(members)


INDEX = "document.json"
LEG = (INDEX, "runs", 0, "legs", 1)


def test_the_tests_own_packing_does_no_damage():
    assert facts(parse_document(zipped(members_of(sound())))) == facts(edited())


@pytest.mark.parametrize(
    ("where", "value", "cause"),
    [
        ((INDEX, "version"), 2, "newer Slopewise"),
        ((INDEX, "format"), "other", "not a Slopewise document"),
        ((INDEX,), b"[" * 100_000, "cannot be read"),
        ((INDEX, "title"), 3, "title"),
        ((INDEX, "views"), ["data-4d"], "unknown view"),
        ((INDEX, "pinned"), [0] * 6, "more than 6 runs"),
        ((INDEX, "recipe", "points"), 10**12, "recipe is out of range"),
        ((INDEX, "recipe", "features"), 1.5, "recipe is out of range"),
        ((INDEX, "recipe", "generator"), "os.system", "recipe"),
        ((INDEX, "settings", 0, "degree"), 99, "degree must be"),
        ((INDEX, "settings", 0, "degree"), 3, "does not agree"),
        ((INDEX, "settings", 0, "steps"), 20, "does not say why"),
        ((INDEX, "settings", 0, "colour"), 1, "setting is unknown"),
        ((INDEX, "settings", 0), {"model": "local"}, "takes no steps"),
        ((INDEX, "revisions", 1, "parent"), 1, "parent is broken"),
        ((INDEX, "revisions", 1, "parent"), -1, "parent is broken"),
        ((INDEX, "revisions", 3, "classes"), ["A", "B"], "names no class"),
        ((INDEX, "revisions", 4, "classes"), ["A"], "names no class"),
        ((INDEX, "data", 0, "feature_names"), ["x"], "wrong shape"),
        ((*LEG, "rows"), 1000, "does not agree"),
        ((*LEG, "batch_size"), 0, "does not agree"),
        (("data/0/y", 3), 2, "names no class"),
        (("data/0/y", 3), 0.5, "names no class"),
        (("data/0/x", (3, 0)), np.nan, "not a number"),
        (("data/0/x",), np.array([[print]] * 20), "wrong shape"),
        (("edits/rows", 0), 21, "missing row"),
        (("edits/rows", 0), -1, "missing row"),
        (("edits/x", 0), np.inf, "not a number"),
        (("edits/y",), np.zeros(9), "too long"),
        (("runs/0/theta", 5), np.nan, "not a finite number"),
        (("runs/0/theta",), np.zeros(3), "too short"),
        (("runs/0/memory", 5), np.inf, "memory"),
        (("runs/0/shapes", -1), (6, 3), "does not agree"),
        (("runs/0/statuses", -1), 6, "status"),
        (("runs/0/scores", (0, 1)), 1.5, "error rate"),
        (("runs/0/counters", (-1, PLACE)), 600, "contradict"),
        (("runs/0/counters", (0, PLACE)), 600, "contradict"),
        (("runs/0/counters", (-1, PLACE)), -6, "out of range"),
        (("runs/0/counters", (-1, EXAMPLES)), 1, "contradict"),
        (("runs/0/counters", (-1, SETTLED)), 1, "does not say why"),
        (("runs/0/counters", (0, STEP)), 1, "step 0"),
        (("runs/0/counters", (6, STEP)), 0, "out of order"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_each_fault_is_named(where, value, cause):
    with pytest.raises(InputError, match=cause):
        parse_document(changed(where, value))


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", zipped({"other.json": {}})], ids=len)
def test_other_files_are_refused(content):
    with pytest.raises(InputError, match="not a Slopewise document"):
        parse_document(content)


def test_claimed_sizes_are_refused_before_memory_is_spent():
    header = {"descr": "<f8", "fortran_order": False, "shape": (40_000_000,)}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    long_array = changed(("data/0/y",), stream.getvalue())
    huge = bytearray(sound())
    entry = huge.rindex(b"PK\1\2")
    huge[entry + 24 : entry + 28] = (2**32 - 2).to_bytes(4, "little")
    tracemalloc.start()
    try:
        for content, cause in ((long_array, "wrong size"), (bytes(huge), "the limit is")):
            with pytest.raises(InputError, match=cause):
                parse_document(content)
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_packing_that_has_no_bound_is_refused():
    with pytest.raises(InputError, match="unknown way"):
        parse_document(zipped(members_of(sound()), zipfile.ZIP_BZIP2))


def test_what_could_not_be_opened_is_not_saved(monkeypatch):
    monkeypatch.setattr("slopewise.files.document_file.archive.MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(InputError, match="the limit is 5,000"):
        document_bytes(edited())


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=False), st.sampled_from(["flip", "cut", "drop", "zero"]))
def test_damaged_bytes_give_the_same_document_or_a_refusal(random, harm):
    content = bytearray(sound())
    at = len(content) - 1 - random.randrange(random.choice([1200, len(content)]))
    if harm == "flip":
        content[at] ^= 1 << random.randrange(8)
    else:
        content[at : None if harm == "cut" else at + 16] = bytes(16 * (harm == "zero"))
    try:
        document = parse_document(bytes(content))
    except InputError:
        return
    assert document_bytes(document) == sound()


def places(value, where):
    yield where
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*where, key))


_ODD_JSON = [
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    10**30,
    10**400,
    0.5,
    float("nan"),
    "",
    "sgd",
    [],
    [[]],
    {},
]
_ODD_NUMBERS = [-1, 0, 1, 2, 6, 18, 2**40, 2**62]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=False), st.sampled_from([edited, raced]))
def test_any_changed_value_is_refused_or_safe_to_play(random, make):
    members = members_of(sound(make))
    name = random.choice([INDEX, random.choice([n for n in members if len(members[n])])])
    if name == INDEX:
        where, value = random.choice([*places(members[INDEX], (INDEX,))]), random.choice(_ODD_JSON)
    else:
        where = (name, tuple(random.randrange(size) for size in members[name].shape))
        odd = [np.nan, np.inf, 1e149, 1e300] if members[name].dtype == float else []
        value = random.choice(_ODD_NUMBERS + odd)
    try:
        document = parse_document(changed(where, value, make))
    except InputError:
        return
    assert np.isfinite(document.data.x).all()
    for progress in document.progress:
        race = Race.resume([progress])
        for position in (race.position + 3, 14, 1):
            race.rewind_for(position)
            for _ in range(5):
                state, stage = race.lead.state, race.lead.stage
                assert state.theta.shape == stage.problem.shape
                assert 0 <= state.counters[PLACE] < stage.problem.rows
                race.advance(position)
