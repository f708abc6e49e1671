"""The set-up script's decisions. Nothing is installed: its commands are recorded instead."""

import importlib.util
import re
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="system packages are Linux's")


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "constraints.txt", "packaging/bootstrap.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    spec = importlib.util.spec_from_file_location("bootstrap", tmp_path / "packaging/bootstrap.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.commands, module.failing = [], []

    def call(command, **_):
        module.commands.append(line := " ".join(Path(part).name or part for part in command))
        return int(any(words in line for words in module.failing))

    def run(command, **_):
        return SimpleNamespace(returncode=call(command))

    module.subprocess = SimpleNamespace(call=call, run=run)
    module.shutil = SimpleNamespace(which=lambda name: name)
    module.loads = lambda _: True
    monkeypatch.delenv("CI", raising=False)
    return module


def installs(bootstrap):
    return [line.split()[-1] for line in bootstrap.commands if "constraints.txt" in line]


def test_it_installs_again_only_when_it_must(bootstrap):
    for command in ("run", "run", "test", "check", "test", "run"):
        assert bootstrap.main([command]) == 0
    assert installs(bootstrap) == [".", ".[test]", ".[lint]"]
    for name in ("pyproject.toml", "constraints.txt"):
        (bootstrap.ROOT / name).write_text("changed")
        bootstrap.main(["test", "-k", "word"])
    assert installs(bootstrap)[3:] == [".[test]"] * 2
    assert bootstrap.commands[-1] == "python -m pytest -n 2 -k word"


def test_a_failed_install_is_tried_again_and_a_failed_check_fails(bootstrap):
    bootstrap.failing[:] = ["constraints.txt"]
    with pytest.raises(SystemExit, match="Set-up stopped"):
        bootstrap.main(["check"])
    bootstrap.failing[:] = ["mypy"]
    assert bootstrap.main(["check"]) == 1
    assert (len(installs(bootstrap)), bootstrap.commands[-1]) == (2, "lint-imports")


@pytest.mark.parametrize(
    ("user", "ci", "answer", "installer"),
    [(0, "", None, "env"), (1, "true", None, "sudo"), (1, "", True, "sudo"), (1, "", False, None)],
)
def test_it_asks_unless_root_or_in_ci(bootstrap, monkeypatch, capsys, user, ci, answer, installer):
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setenv("CI", ci)
    bootstrap.agrees = lambda: pytest.fail("it asked") if answer is None else answer
    bootstrap.loads = lambda library: library != "libxcb-cursor.so.0"
    bootstrap.main(["run"])
    runners = [line.split()[0] for line in bootstrap.commands if "libxcb-cursor0" in line]
    assert runners == [installer] * bool(installer)
    assert "libxcb-cursor0" in capsys.readouterr().err


def test_without_apt_it_names_what_is_missing(bootstrap, capsys):
    bootstrap.shutil.which = lambda _: None
    bootstrap.main(["test"])
    assert "xvfb" in capsys.readouterr().err
    assert not any("apt-get" in line for line in bootstrap.commands)


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    wanted = {re.match(r"[\w-]+", each)[0].lower() for group in groups for each in group}
    pinned = set(re.findall(r"^([\w-]+)==", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    assert wanted - pinned == set(), "run the command at the top of constraints.txt"
