"""Times one trial: Mapwright and its peers take turns, and their results must agree."""

import time
from dataclasses import dataclass
from statistics import median

from .program import Cost, Failed, Program
from .workload import Action, Trial

# A peer that takes this many times as long as another in the first round runs no more.
HOPELESS = 1.5


@dataclass(frozen=True)
class Outcome:
    mapwright: Cost
    peers: dict[str, float]


def seconds_of(action: Action) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def race(trial: Trial, mapwright: Program, runs: int, with_peers: bool) -> Outcome:
    costs: list[Cost] = []
    times: dict[str, list[float]] = {name: [] for name in trial.peers if with_peers}
    rivals = list(times)
    for turn in range(runs):
        trial.reset()
        costs.append(mapwright(*trial.arguments))
        compares = turn == 0 and bool(rivals)
        expected = trial.result() if compares else None
        for name in rivals:
            trial.reset()
            times[name].append(seconds_of(trial.peers[name]))
            if compares and trial.result() != expected:
                raise Failed(f"Mapwright's result differs from that of {name}.")
        rivals = [name for name in rivals if times[name][0] <= HOPELESS * min(taken[0] for taken in times.values())]
    cost = Cost(
        median(cost.seconds for cost in costs),
        median(cost.processor_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )
    return Outcome(cost, {name: median(taken) for name, taken in times.items()})
