import subprocess
import sys

import pytest

import roadsense


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    """Each test has an empty folder, and nothing that another has registered."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(roadsense._registry, "_registered", {})


@pytest.fixture
def town():
    return {
        "network": {"generate": {"kind": "city", "segments": 120}},
        "time": {"duration": "10min", "step": "30s"},
        "fleet": {"agents": 3, "motion": "hop"},
    }


@pytest.fixture
def command():
    def call(*words):
        words = [sys.executable, "-m", "roadsense", *words]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    return call
