"""Runs a program, and measures it from its start to its exit."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class Failed(Exception):
    """A workload has no figure to give."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float


def call(command: Sequence[str | Path], script: str = "") -> bytes:
    done = subprocess.run(command, input=script.encode(), capture_output=True)
    if done.returncode != 0:
        said = (done.stderr or done.stdout).decode(errors="replace")[-2000:]
        raise Failed(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{said}")
    return done.stdout


@dataclass(frozen=True)
class Program:
    path: Path
    # Added to each `run`.
    run_options: tuple[str, ...] = ()

    def __call__(self, *arguments: str) -> Cost:
        options = self.run_options if arguments[0] == "run" else ()
        # A child of this process would report this process's peak, if that is the greater.
        with tempfile.NamedTemporaryFile("r") as usage, open("printed.txt", "wb") as printed:
            command = ["time", "-f", "%U %S %M", "-o", usage.name, str(self.path), *arguments, *options]
            start = time.perf_counter()
            done = subprocess.run(command, stdout=printed, stderr=subprocess.PIPE, text=True)
            seconds = time.perf_counter() - start
            if done.returncode != 0:
                raise Failed(f"mapwright {' '.join(arguments)} exited with {done.returncode}:\n{done.stderr}")
            user, system, kilobytes = map(float, usage.read().split())
        return Cost(seconds, user + system, kilobytes / 1024)
