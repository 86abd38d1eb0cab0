"""The environments' Gymnasium spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces

from roadsense._native import ACTIONS, FEATURES, NODE_FEATURES, NODES
from roadsense._task import Task


def shares(*shape: int) -> spaces.Box:
    return spaces.Box(0, 1, shape, np.float32)


def observation_space(
    task: Task, *leading: int, own: spaces.Space[Any] | None = None
) -> spaces.Space[Any]:
    """Of one agent, or of an array of agents with the `leading` shape."""
    parts: dict[str, spaces.Space[Any]] = {
        "observation": shares(*leading, ACTIONS, FEATURES) if own is None else own
    }
    if task.observe == "graph":
        parts["observation"] = shares(*leading, NODES, NODE_FEATURES)
        parts["adjacency"] = shares(*leading, NODES, NODES)
    if task.mask == "observation":
        parts["action_mask"] = spaces.MultiBinary(
            [*leading, task.actions] if leading else task.actions
        )
    return spaces.Dict(parts) if len(parts) > 1 else parts["observation"]
