import json
from types import SimpleNamespace

import pytest

from slopewise.cli import main


@pytest.fixture
def slopewise(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds houses.csv."""
    monkeypatch.chdir(tmp_path)
    houses = "size,bedrooms,price\n2104,3,400\n1416,3,232\n1536,3,315\n852,2,178\n"
    (tmp_path / "houses.csv").write_text(houses)

    def run(*arguments):
        code = main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        result = json.loads(out) if "--json" in arguments and code == 0 else None
        return SimpleNamespace(code=code, out=out, err=err, result=result)

    return run
