"""A simulator of probe vehicles that map a city's traffic together.

`run`, `compare`, `predict`, `match`, `place` and `fit` do what the commands of those names do.
`Simulation` steps a run. `policy`, `fusion`, `kernel` and `metric` add your own, and
`parallel_env`, `gym_env` and `vector_env` are for learning a policy.
"""

from roadsense._actions import Observation, observation, walk_for
from roadsense._budget import budget
from roadsense._commands import compare, fit, match, place, predict, run
from roadsense._environments import gym_env, parallel_env, register_with_gymnasium, vector_env
from roadsense._estimation import Reading, Readings, ScoredStep, fusion, kernel, metric
from roadsense._native import VERSION as __version__
from roadsense._native import AgentView, Budget, InputError, Prior, Random
from roadsense._network import Network
from roadsense._policies import Announcement, Inbox, Note, Outbox, ReceivedNote, policy
from roadsense._results import Comparison, Output, Result, Table
from roadsense._scenario import InputWarning, Scenario
from roadsense._simulation import Field, Simulation
from roadsense._task import Earned
from roadsense._traffic import Traffic

register_with_gymnasium()

__all__ = [
    "AgentView",
    "Announcement",
    "Budget",
    "Comparison",
    "Earned",
    "Field",
    "Inbox",
    "InputError",
    "InputWarning",
    "Network",
    "Note",
    "Observation",
    "Outbox",
    "Output",
    "Prior",
    "Random",
    "Reading",
    "Readings",
    "ReceivedNote",
    "Result",
    "Scenario",
    "ScoredStep",
    "Simulation",
    "Table",
    "Traffic",
    "__version__",
    "budget",
    "compare",
    "fit",
    "fusion",
    "gym_env",
    "kernel",
    "match",
    "metric",
    "observation",
    "parallel_env",
    "place",
    "policy",
    "predict",
    "run",
    "vector_env",
    "walk_for",
]
