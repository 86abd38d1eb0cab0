"""Road networks as arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsense import _native
from roadsense._native import InputError
from roadsense._registry import registered
from roadsense._scenario import DataBlock, Keys, Scenario, call_for, csv_bytes


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """A directed graph whose vertices are road segments. Arrays go by a segment's index.

    One that is made from arrays or a graph may stand as a scenario's `network`.
    """

    ids: tuple[str, ...]
    names: tuple[str, ...]
    length_m: NDArray[np.float64]
    #: NaN where there is none.
    speed_limit_kmh: NDArray[np.float64]
    lanes: NDArray[np.int64]
    #: Metres east and north, a row a segment.
    midpoints: NDArray[np.float64]
    #: A row `(from, to)` for each legal move from one segment onto another.
    links: NDArray[np.int64]
    #: The points of all shapes, and where each segment's begin. See `shape`.
    points: NDArray[np.float64]
    shape_starts: NDArray[np.int64]
    _source: DataBlock | None = field(default=None)

    def __post_init__(self) -> None:
        # All agents of a run share one.
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Network of {len(self)} segments and {len(self.links)} links>"

    def index(self, id: str) -> int:
        """The index of the segment with that id."""
        if id not in self._index_of:
            raise InputError(f"the network has no segment {id!r}")
        return self._index_of[id]

    def shape(self, segment: int) -> NDArray[np.float64]:
        """A segment's points in driving order, in metres east and north."""
        place = range(len(self))[segment]
        return self.points[self.shape_starts[place] : self.shape_starts[place + 1]]

    @classmethod
    def of(cls, scenario: Scenario, *, set: Keys | None = None) -> Self:
        """The network of a scenario, without its traffic or model."""
        with call_for(scenario, set) as call:
            return cls(**_native.network_of(call.scenario, call.set, registered(), call.warnings))

    @classmethod
    def from_arrays(
        cls,
        junctions: ArrayLike,
        roads: ArrayLike,
        *,
        two_way: ArrayLike = False,
        ids: Iterable[object] | None = None,
        length_m: ArrayLike | None = None,
        speed_limit_kmh: ArrayLike | None = None,
        lanes: ArrayLike | None = None,
        crs: str | None = None,
    ) -> Self:
        """From junctions, a row `(x, y)` each, and roads, a row `(from, to)` of junctions each.

        Places are in metres, or in `crs`, such as "EPSG:4326" for longitude and latitude. A road
        is a segment; a two-way road is followed by a second, `ID:reverse`. The other arguments
        have one value for each road, or one for all.
        """
        places = _pairs("junctions", junctions)
        ends = _index_pairs("roads", roads, len(places))
        links = _table(
            {
                "link_id": _ids(ids, len(ends)),
                "from_node_id": ends[:, 0],
                "to_node_id": ends[:, 1],
                "directed": (_each("two_way", two_way, len(ends)) == 0).astype(int),
                "length": _each("length_m", length_m, len(ends)),
                "free_speed": _each("speed_limit_kmh", speed_limit_kmh, len(ends)),
                "lanes": _each("lanes", lanes, len(ends)),
            }
        )
        nodes = {"node_id": range(len(places)), "x_coord": places[:, 0], "y_coord": places[:, 1]}
        config = {"long_length": ["m"], "speed": ["km/h"], "crs": [crs]}
        files = {"link.csv": links, "node.csv": _table(nodes), "config.csv": _table(config)}
        units = {"length_unit": "m"} | ({} if crs else {"coordinate_unit": "m"})
        return cls._read(DataBlock(files, {"file": "link.csv"}, units))

    @classmethod
    def from_segments(
        cls,
        positions: ArrayLike,
        links: ArrayLike,
        *,
        degrees: bool = False,
        ids: Iterable[object] | None = None,
        length_m: ArrayLike | None = None,
        speed_limit_kmh: ArrayLike | None = None,
        lanes: ArrayLike | None = None,
    ) -> Self:
        """From segments of which only a position is known, such as detectors.

        `positions` has a row `(x, y)` in metres for each, or with `degrees` a row `(longitude,
        latitude)`. `links` has a row `(from, to)` of segments for each legal move.
        """
        places = _pairs("positions", positions)
        moves = _index_pairs("links", links, len(places))
        names = _ids(ids, len(places))
        x, y = ("longitude", "latitude") if degrees else ("x", "y")
        segments = {
            "id": names,
            x: places[:, 0],
            y: places[:, 1],
            "length": _each("length_m", length_m, len(places)),
            "speed_limit": _each("speed_limit_kmh", speed_limit_kmh, len(places)),
            "lanes": _each("lanes", lanes, len(places)),
        }
        files = {
            "segments.csv": _table(segments),
            "links.csv": csv_bytes(["from", "to"], ([names[a], names[b]] for a, b in moves)),
        }
        return cls._read(DataBlock(files, {"segments": "segments.csv", "links": "links.csv"}, {}))

    @classmethod
    def from_networkx(cls, graph: Any) -> Self:
        """From a NetworkX graph of junctions and roads, such as one of OSMnx.

        Nodes need `x` and `y`, or `pos`: in metres, or in the graph's `crs`. Edges may have
        `length` in metres, `maxspeed` or `speed_kph`, and OpenStreetMap's other tags. An edge of
        an undirected graph is a two-way road. Segments are named `FROM:TO:KEY`.
        """
        import networkx

        def texts(attributes: Mapping[Any, Any]) -> dict[str, str]:
            return {str(key): str(value) for key, value in attributes.items() if value is not None}

        crs = graph.graph.get("crs")
        copy = networkx.MultiDiGraph() if graph.is_directed() else networkx.MultiGraph()
        copy.graph.update(texts({"crs": crs}))
        for node, given in graph.nodes(data=True):
            place = (given["x"], given["y"]) if {"x", "y"} <= given.keys() else given.get("pos")
            if place is None:
                raise InputError(f"node {node!r} has no place: give it x and y, or pos")
            copy.add_node(str(node), x=str(place[0]), y=str(place[1]))
        keys = {"keys": True} if graph.is_multigraph() else {}
        for start, end, *key, given in graph.edges(data=True, **keys):
            tags = {"maxspeed": given.get("speed_kph")} | given | {"key": key[0] if key else 0}
            copy.add_edges_from([(str(start), str(end), texts(tags))])
        files = {"network.graphml": "\n".join(networkx.generate_graphml(copy)).encode()}
        units = {} if crs else {"coordinate_unit": "m"}
        return cls._read(DataBlock(files, {"file": "network.graphml"}, units))

    @classmethod
    def _read(cls, source: DataBlock) -> Self:
        return replace(cls.of({"network": source}), _source=source)

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {id: index for index, id in enumerate(self.ids)}

    def _data_block(self) -> DataBlock:
        if self._source is None:
            raise InputError("this network came from a scenario: give that scenario's own network")
        return self._source


def numbers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """`values` as an array of floats, in which what was masked is NaN."""
    try:
        return np.asarray(np.ma.filled(np.ma.asarray(values, dtype=np.float64), np.nan))
    except (TypeError, ValueError) as fault:
        raise InputError(f"{name}: expected numbers ({fault})") from None


def _pairs(name: str, values: ArrayLike) -> NDArray[np.float64]:
    pairs = numbers(name, values)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or len(pairs) == 0:
        raise InputError(f"{name}: expected rows of two numbers, not the shape {pairs.shape}")
    if not np.isfinite(pairs).all():
        raise InputError(f"{name}: row {np.argwhere(~np.isfinite(pairs))[0, 0]} is not finite")
    return pairs


def _index_pairs(name: str, values: ArrayLike, count: int) -> NDArray[np.int64]:
    pairs = _pairs(name, values)
    wrong = (pairs < 0) | (pairs >= count) | (pairs % 1 != 0)
    if wrong.any():
        raise InputError(f"{name}: {pairs[wrong][0]:g} is no index from 0 to {count - 1}")
    return pairs.astype(np.int64)


def _each(name: str, values: ArrayLike | None, count: int) -> NDArray[np.float64]:
    given = numbers(name, np.nan if values is None else values)
    if given.shape not in {(), (count,)}:
        raise InputError(f"{name}: expected one value or {count}, not the shape {given.shape}")
    if (given < 0).any():
        raise InputError(f"{name}: must not be negative")
    return np.broadcast_to(given, count)


def _ids(ids: Iterable[object] | None, count: int) -> list[str]:
    names = [str(id) for id in (range(count) if ids is None else ids)]
    if len(names) != count or len({*names}) != count:
        raise InputError(f"ids: expected {count} that differ, and there are {len({*names})}")
    return names


def _table(columns: Mapping[str, Any]) -> bytes:
    return csv_bytes(columns, zip(*columns.values(), strict=True))
