"""docs/command-line.md is true and complete."""

import doctest
import re
from dataclasses import fields
from pathlib import Path

import pytest

from slopewise import Result

PAGE = Path(__file__).parents[2] / "docs" / "command-line.md"
TEXT = PAGE.read_text(encoding="utf-8")


def test_its_commands_print_what_it_shows(slopewise):
    assert f"```csv\n{Path('houses.csv').read_text()}```" in TEXT
    examples = re.findall(r"^\$ slopewise (.*)\n((?:[^$`].*\n)*)", TEXT, re.MULTILINE)
    assert examples
    for command, output in examples:
        done = slopewise(*command.split())
        assert (done.code, done.out) == (0, output)


def test_its_python_example():
    failed, tried = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert tried
    assert not failed


@pytest.mark.parametrize("command", [[], ["fit"], ["export"]], ids=str)
def test_it_names_every_option(slopewise, capsys, command):
    with pytest.raises(SystemExit):
        slopewise(*command, "--help")
    offered = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
    assert "--rate" in offered
    assert offered <= set(re.findall(r"--[\w-]+", TEXT))


def test_it_names_every_field_of_the_result():
    table = TEXT.partition("## The result")[2]
    assert [each.name for each in fields(Result) if f"`{each.name}`" not in table] == []


def test_the_readme_examples_run_and_its_links_lead_somewhere(slopewise, capsys):
    readme = (PAGE.parents[1] / "README.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"^slopewise (fit .*)", readme, re.MULTILINE)
    assert '"status": "converged"' in slopewise(*command.split()).out
    (program,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(program, {})
    assert capsys.readouterr().out == program.rpartition("# ")[2]
    for page in (PAGE.parents[1] / "README.md", *PAGE.parent.glob("*.md")):
        links = re.findall(r"\]\(([\w./-]+\.\w+|LICENSE)[)#]", page.read_text(encoding="utf-8"))
        assert [link for link in links if not (page.parent / link).exists()] == []
