"""What the scripts behind docs/results.md share. Each takes the program as its argument."""

import csv
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("ROADSENSE_TEST_DATA", ROOT.parent / "shared/data")).resolve()
WORK = ROOT / "build/results"
PROGRAM = Path(sys.argv[1]).resolve()


def call(*words, folder=None):
    """Runs a command, and returns the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {"SUMO_HOME": "/usr/share/sumo", **os.environ}
    done = subprocess.run(
        [str(word) for word in words], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        sys.exit(f"{words[0]} failed: {done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run(name, scenario, *options):
    """Runs a scenario that is given as a dictionary, and returns its folder of results."""
    WORK.mkdir(parents=True, exist_ok=True)
    file = WORK / f"{name}.yaml"
    file.write_text(json.dumps({"version": 2, **scenario}, default=str))
    call(PROGRAM, "run", file, "--out", WORK / name, *options)
    return WORK / name


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def rows(file):
    with file.open(newline="") as text:
        return list(csv.DictReader(text))


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def main(*parts):
    """Runs the parts that the command line names after the program, or else all."""
    for part in parts:
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            part()
