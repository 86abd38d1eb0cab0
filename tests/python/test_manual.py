"""Follows the manual as a reader would. A block that starts with `# NAME.py` is that file."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "tests/fixtures/release-2/python.md"]
)
def test_the_examples_work(page, command):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert "python" in dict(blocks)
    names = {}
    for language, code in blocks:
        if language == "python":
            if named := re.match(r"# (\w+\.py)\n", code):
                Path(named[1]).write_text(code)
            exec(compile(code, page, "exec"), names)
        elif "--plugin" in code:
            done = command(*shlex.split(code.replace("\\\n", ""))[1:])
            assert done.returncode == 0, done.stderr
