"""The figures as Markdown."""

import os
import re
from pathlib import Path

from .race import Outcome

WORKLOAD_COLUMNS = ("Workload", "Ten rows", "Large", "Processor", "Memory", "Fastest peer", "Lead")
DESIGNER_COLUMNS = ("Designer", "Step", "Ten rows", "Large")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(columns: tuple[str, ...]) -> None:
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_setting(versions: dict[str, str], rows: int, runs: int) -> None:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    print(
        f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else os.uname().machine}, "
        f"{gigabytes:.0f} GB; {', '.join(f'{name} {version}' for name, version in versions.items())}. "
        f"Large is {rows:,} rows. Each time is the median of {runs}."
    )


def print_workload(name: str, small: Outcome, large: Outcome) -> None:
    cost, peer, lead = large.mapwright, "", ""
    if large.peers:
        fastest, seconds = min(large.peers.items(), key=lambda item: item[1])
        peer, lead = f"{fastest} {duration(seconds)}", f"{seconds / cost.seconds:.2f}×"
    print_row(
        name,
        duration(small.mapwright.seconds),
        duration(cost.seconds),
        duration(cost.processor_seconds),
        f"{cost.megabytes:.0f} MB",
        peer,
        lead,
    )
