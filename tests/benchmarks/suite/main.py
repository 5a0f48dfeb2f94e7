"""Times Mapwright on ten rows and on a large input, beside DuckDB, Polars or hand-written SQL, and prints Markdown.

    micromamba create -y -p PEERS -c conda-forge python=3.12 python-duckdb polars
    PEERS/bin/python tests/benchmarks/benchmark [WORKLOAD...]

It exits with 1 if a workload fails or its result differs from a peer's, and never because of a time.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path
from typing import TypeVar

from . import commands, designer, formats, loads, lookups, peers, report, transforms
from .inputs import Inputs, Shape
from .program import Failed, Program, call
from .race import race
from .servers import Servers
from .workload import Bench, Workload

WORKLOADS = [*lookups.WORKLOADS, *transforms.WORKLOADS, *formats.WORKLOADS, *loads.WORKLOADS, *commands.WORKLOADS]
NAMES = [work.name for work in WORKLOADS] + [tour.name for tour in designer.TOURS]
SMALL_ROWS = 10
LARGE_ROWS = 1_000_000

Work = TypeVar("Work", Workload, designer.Tour)


def matches(name: str, pattern: str) -> bool:
    return fnmatch(name, pattern) or pattern in name.split("/")


def read_options() -> argparse.Namespace:
    built = Path(__file__).resolve().parents[3] / "build" / "release" / "bin" / "mapwright"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="WORKLOAD",
        default=["*"],
        help="a name, a part of one such as range or uuid_key, or a pattern; the default is all",
    )
    parser.add_argument("--skip", action="append", default=[], metavar="WORKLOAD", help="leaves these out")
    parser.add_argument("--list", action="store_true", help="prints the names, and times nothing")
    parser.add_argument(
        "--scale", type=float, default=1.0, help="the large input's rows, in millions; the default is 1"
    )
    parser.add_argument("--runs", type=int, default=3, help="the default is 3")
    parser.add_argument("--no-peers", action="store_true", help="times only Mapwright, and needs no Python package")
    parser.add_argument("--memory", metavar="SIZE", help="is passed to each `mapwright run`")
    parser.add_argument(
        "--mapwright", type=Path, default=built, metavar="PROGRAM", help="the default is the release build"
    )
    parser.add_argument("--folder", type=Path, default=Path("/dev/shm"), help="for the files; the default is /dev/shm")
    options = parser.parse_args()
    for pattern in options.patterns + options.skip:
        if not any(matches(name, pattern) for name in NAMES):
            parser.error(f"no workload is named {pattern}; --list has the names")
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be positive")
    if not options.list and not options.mapwright.is_file():
        parser.error(f"{options.mapwright} is missing; build it, or give --mapwright")
    return options


class Session:
    """Keeps the inputs of the plain shape, and of the latest other."""

    def __init__(self, options: argparse.Namespace, cleanup: ExitStack) -> None:
        self.options = options
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=options.folder.resolve())))
        self.mapwright = Program(options.mapwright.resolve(), ("--memory", options.memory) if options.memory else ())
        self.servers = Servers(self.folder, cleanup)
        self.large_rows = max(round(LARGE_ROWS * options.scale), SMALL_ROWS)
        self.inputs: dict[tuple[Shape, int], Inputs] = {}
        cleanup.callback(os.chdir, self.folder.parent)
        # The runs stay out of the user's history, and no time goes to encrypting the loopback.
        os.environ.update(XDG_STATE_HOME=str(self.folder / "state"), PGSSLMODE="disable")

    def enter(self, shape: Shape, rows: int) -> Bench:
        if (shape, rows) not in self.inputs:
            for stale in [key for key in self.inputs if key[0] not in (shape, Shape())]:
                shutil.rmtree(self.inputs.pop(stale).folder)
            self.inputs[shape, rows] = Inputs(Path(tempfile.mkdtemp(dir=self.folder)), shape, rows)
        os.chdir(self.inputs[shape, rows].folder)
        return Bench(self.inputs[shape, rows], self.mapwright, self.servers)

    def time_workload(self, work: Workload) -> None:
        small, large = (
            race(work.prepare(self.enter(work.shape, rows)), self.mapwright, self.options.runs, with_peers)
            for rows, with_peers in [(SMALL_ROWS, False), (self.large_rows, not self.options.no_peers)]
        )
        report.print_workload(work.name, small, large)

    def time_tour(self, tour: designer.Tour) -> None:
        small = dict(tour.steps(self.enter(Shape(), SMALL_ROWS))) if tour.uses_inputs else {}
        for step, seconds in tour.steps(self.enter(Shape(), self.large_rows)):
            report.print_row(tour.name, step, report.duration(small.get(step)), report.duration(seconds))


def fill_table(columns: tuple[str, ...], works: list[Work], measure: Callable[[Work], None]) -> int:
    """Returns how many failed."""
    failures = 0
    if works:
        report.print_header(columns)
    for work in works:
        try:
            measure(work)
        except Failed as failure:
            failures += 1
            print(f"{work.name}: {failure}", file=sys.stderr, flush=True)
    return failures


def main() -> int:
    options = read_options()
    chosen = [
        name
        for name in NAMES
        if any(matches(name, pattern) for pattern in options.patterns)
        and not any(matches(name, pattern) for pattern in options.skip)
    ]
    if options.list:
        print("\n".join(chosen))
        return 0
    versions = {"Mapwright": call([options.mapwright.resolve(), "--version"]).decode().split()[-1]}
    try:
        versions |= {} if options.no_peers else peers.load()
    except ImportError as error:
        sys.exit(f"{error}. --help says how to install the peers, and --no-peers does without them.")

    with ExitStack() as cleanup:
        session = Session(options, cleanup)
        report.print_setting(versions, session.large_rows, options.runs)
        works = [work for work in WORKLOADS if work.name in chosen]
        tours = [tour for tour in designer.TOURS if tour.name in chosen]
        failures = fill_table(report.WORKLOAD_COLUMNS, works, session.time_workload)
        failures += fill_table(report.DESIGNER_COLUMNS, tours, session.time_tour)
    return 1 if failures else 0
