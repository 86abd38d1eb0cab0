"""A simulator of probe vehicles that map a city's traffic together.

`run`, `compare`, `predict`, `match`, `place` and `fit` do what the commands of those names do.
`Simulation` steps a run, `policy` adds a policy of your own, and `parallel_env` and `gym_env` are
for learning one.
"""

from roadsense._actions import Observation, observation, walk_for
from roadsense._budget import budget
from roadsense._commands import compare, fit, match, place, predict, run
from roadsense._environments import gym_env, parallel_env
from roadsense._native import VERSION as __version__
from roadsense._native import AgentView, Budget, InputError, Random
from roadsense._network import Network
from roadsense._policies import Announcement, Inbox, Note, Outbox, ReceivedNote, policy
from roadsense._results import Comparison, Output, Result, Table
from roadsense._scenario import InputWarning, Scenario
from roadsense._simulation import Field, Simulation
from roadsense._traffic import Traffic

__all__ = [
    "AgentView",
    "Announcement",
    "Budget",
    "Comparison",
    "Field",
    "Inbox",
    "InputError",
    "InputWarning",
    "Network",
    "Note",
    "Observation",
    "Outbox",
    "Output",
    "Random",
    "ReceivedNote",
    "Result",
    "Scenario",
    "Simulation",
    "Table",
    "Traffic",
    "__version__",
    "budget",
    "compare",
    "fit",
    "gym_env",
    "match",
    "observation",
    "parallel_env",
    "place",
    "policy",
    "predict",
    "run",
    "walk_for",
]
