"""The environments' observations and actions, for a policy that was learned there."""

from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from roadsense import _native
from roadsense._native import ACTIONS, NODE_FEATURES, AgentView
from roadsense._scenario import whole_number

Observation: TypeAlias = dict[str, Any]
"""`observation`, and an `action_mask` that is 1 for each action that leads somewhere."""


def observation(agent: AgentView, *, graph: bool = False) -> Observation:
    """What the environments show of an agent: a row of features for each action.

    With `graph`, what they show with `observe="graph"`.
    """
    return parts_of(_native.describe(agent, graph), graph)


def walk_for(agent: AgentView, action: SupportsIndex) -> list[int]:
    """The walk that the environments drive for an action. It is empty for a masked one."""
    return _native.walk_for(agent, whole_number("action", action, 0, ACTIONS - 1))


def parts_of(tables: NDArray[np.float32], graph: bool) -> Observation:
    """Of one of the engine's tables, or of an array of them."""
    mask = tables[..., :ACTIONS, 0].astype(np.int8)
    if not graph:
        return {"observation": tables, "action_mask": mask}
    nodes, adjacency = map(np.ascontiguousarray, np.split(tables, [NODE_FEATURES], axis=-1))
    return {"observation": nodes, "adjacency": adjacency, "action_mask": mask}
