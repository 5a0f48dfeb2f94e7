"""What a workload is: given inputs, it prepares a trial of Mapwright and its peers, in the inputs' folder."""

import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .inputs import Inputs, Shape
from .program import Program
from .servers import Servers

Node = dict[str, Any]
Action = Callable[[], object]

JOB = "timed.job.json"
OUTPUT = "out.csv"
SALE_TYPES = {"order_id": "integer", "sold_at": "timestamp", "quantity": "integer", "amount": "decimal(9,2)"}


@dataclass(frozen=True)
class Bench:
    inputs: Inputs
    mapwright: Program
    servers: Servers


def digest_of_lines(lines: Iterable[bytes]) -> int:
    """The same in any order, since peers may reorder rows."""
    return sum(map(hash, lines))


def output_in_any_order() -> int:
    with open(OUTPUT, "rb") as lines:
        return digest_of_lines(lines)


def output_in_order() -> int:
    return zlib.crc32(Path(OUTPUT).read_bytes())


def remove_output() -> None:
    for path in Path().glob("out.*"):
        path.unlink()


@dataclass(frozen=True)
class Trial:
    peers: dict[str, Action] = field(default_factory=dict)
    arguments: tuple[str, ...] = ("run", JOB)
    # Neither is timed. The first precedes each run; the second must give the same after Mapwright and each peer.
    reset: Action = remove_output
    result: Action = output_in_any_order


@dataclass(frozen=True)
class Workload:
    name: str
    prepare: Callable[[Bench], Trial]
    shape: Shape = Shape()


def node(name: str, kind: str, **settings: Any) -> Node:
    return {"id": name, "type": kind, **settings}


def source(name: str, path: str, types: dict[str, str] | None = None, **settings: Any) -> Node:
    return node(name, "csv_source", path=path, **({"types": types} if types else {}), **settings)


def output(wire: str, path: str = OUTPUT, **settings: Any) -> Node:
    return node("out", "csv_target", input=wire, path=path, **settings)


def write_job(*nodes: Node, connection: Node | None = None) -> None:
    connections = {"connections": {"dw": connection}} if connection else {}
    Path(JOB).write_text(json.dumps({"format": 1, "name": "Benchmark", **connections, "nodes": nodes}))
