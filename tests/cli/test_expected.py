"""Every real file gives its known answer through `slopewise fit`."""

import json

import pytest


def test_every_case(slopewise, shared_data, monkeypatch, subtests):
    monkeypatch.chdir(shared_data)
    cases = json.loads((shared_data / "expected.json").read_text())
    assert cases
    for case in cases:
        with subtests.test(" ".join([case["file"], *case["options"]])):
            done = slopewise("fit", case["file"], *case["options"], "--json")
            assert (done.code, done.err) == (0, "")
            expected = dict(case["expect"])
            error = 10.0 ** -expected.pop("digits", 6)
            if word := expected.pop("note_mentions", None):
                assert word in " ".join(done.result["notes"]).lower()
            for name, value in expected.items():
                if name in ("status", "rows"):
                    assert done.result[name] == value
                else:
                    assert done.result[name] == pytest.approx(value, rel=error, abs=0), name
