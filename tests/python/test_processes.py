"""The package in processes that fork, exit, or were started by a launcher."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

TOWN = {"network": {"generate": {"kind": "city", "segments": 120}}, "time": {"duration": "5min"}}
STUDY = f"roadsense.compare({TOWN}, vary={{'policy': ['patrol']}}, seeds=2)"


def run_script(code, *launcher, **variables):
    Path("script.py").write_text(f"import roadsense\n{code}")
    return subprocess.run(
        [*launcher, sys.executable, "script.py"],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """Of Protocol Buffers, from pairs of a field's number and a whole number or bytes."""
    return b"".join(
        varint(key << 3) + varint(value)
        if isinstance(value, int)
        else varint(key << 3 | 2) + varint(len(value)) + value
        for key, value in fields
    )


def one_street_as_pbf():
    def block(kind, content):
        blob = message((1, content))
        header = message((1, kind), (3, len(blob)))
        return struct.pack(">I", len(header)) + header + blob

    nodes = [(1, message((1, 2 * id), (8, 0), (9, 40_000 * id))) for id in (1, 2)]
    way = message((1, 1), (2, b"\1"), (3, b"\2"), (8, b"\2\2"))
    words = message((1, b""), (1, b"highway"), (1, b"residential"))
    roads = message((1, words), (2, message(*nodes)), (2, message((3, way))))
    return block(b"OSMHeader", message((4, b"OsmSchema-V0.6"))) + block(b"OSMData", roads)


def test_a_forked_child_reads_a_pbf_after_its_parent():
    Path("street.osm.pbf").write_bytes(one_street_as_pbf())
    done = run_script("""
import multiprocessing
def segments():
    return len(roadsense.Network.of({"network": "street.osm.pbf"}))
print(segments())
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(segments).get(30))
""")
    assert done.stdout.split() == ["2", "2"], done.stderr


@pytest.mark.parametrize("policy", ["patrol", "mine"])
def test_a_program_exits_while_a_daemon_thread_steps(policy):
    done = run_script(f"""
import threading
@roadsense.policy("mine")
class Mine:
    def plan(self, agent, inbox, random):
        return agent.successors()[:1]
stepping = threading.Event()
def work():
    simulation = roadsense.Simulation({TOWN}, set={{"policy": "{policy}"}})
    while True:
        simulation.step() or simulation.reset()
        stepping.set()
threading.Thread(target=work, daemon=True).start()
stepping.wait()
""")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_second_call_under_mpi_works():
    launcher = "mpirun -n 2 --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo"
    done = run_script(
        f"for _ in range(2):\n    print({STUDY})",
        *launcher.split(),
        OMPI_ALLOW_RUN_AS_ROOT="1",
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Ranked by") == 2


def test_the_one_task_of_a_slurm_job_needs_no_mpi():
    # An MPI that was started would fail, as it is told to use a part that it lacks.
    done = run_script(
        f"print({STUDY})", PMI_RANK="0", SLURM_STEP_NUM_TASKS="1", OMPI_MCA_pml="missing"
    )
    assert "Ranked by" in done.stdout, done.stderr
