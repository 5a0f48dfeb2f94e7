"""The designer's own benchmark programs, on a virtual display."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

from . import lookups
from .program import Failed
from .workload import JOB, Bench


@dataclass(frozen=True)
class Tour:
    """A program that works the designer, and prints a line for each step."""

    name: str
    command: tuple[str, ...]
    # Finds a step and its milliseconds.
    line: str
    # Otherwise the program makes a job of its own, whatever the scale.
    uses_inputs: bool = True

    def steps(self, bench: Bench) -> Iterator[tuple[str, float]]:
        lookups.static(bench)
        program = bench.mapwright.path.with_name(self.command[0])
        done = subprocess.run(
            ["xvfb-run", "-a", "-s", "-screen 0 2800x1600x24", program, *self.command[1:]],
            capture_output=True,
            text=True,
        )
        steps = re.findall(self.line, done.stdout, re.MULTILINE)
        # A slow step is a figure to report, although the program fails on it.
        if not steps or (done.returncode != 0 and (self.uses_inputs or done.returncode != 1)):
            raise Failed(f"{program} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return ((step.strip(), float(milliseconds) / 1000) for step, milliseconds in steps)


STRETCH = r"^  (\S.*?) +[\d.]+ +([\d.]+)(?:  |$)"
TOURS = [
    Tour("designer/edit", ("designer_benchmark", JOB, "lookup"), r"^(.+): median (\d+) ms"),
    Tour("designer/grid", ("grid_benchmark", JOB, "lookup", "Town 7"), r"^(.+): (\d+) ms"),
    Tour("designer/stalls_200_nodes", ("responsiveness_benchmark", "wide"), STRETCH, uses_inputs=False),
]
