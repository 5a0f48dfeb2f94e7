"""DuckDB and Polars as peers. They are imported on first use, so that all else works without them."""

import importlib
from collections.abc import Callable
from typing import Any

from .workload import OUTPUT, Action

MODULES = {"DuckDB": "duckdb", "Polars": "polars"}
Types = dict[str, str] | None


def load() -> dict[str, str]:
    """Imports them before anything is timed, and returns their versions."""
    return {name: importlib.import_module(module).__version__ for name, module in MODULES.items()}


def read_csv(path: str, types: Types = None, options: str = "") -> str:
    """What only passes through is read as text, as in the jobs."""
    declared = {column: kind.replace("integer", "bigint") for column, kind in (types or {}).items()}
    return f"read_csv('{path}', all_varchar = true{f', types = {declared}' if declared else ''}{options})"


def duckdb(query: str, path: str = OUTPUT, keeps_order: bool = False) -> dict[str, Action]:
    def run() -> None:
        with importlib.import_module("duckdb").connect(config={"preserve_insertion_order": keeps_order}) as database:
            database.execute(f"SET enable_progress_bar = false; COPY ({query}) TO '{path}'")

    return {"DuckDB": run}


def scan(pl: Any, path: str, types: Types = None) -> Any:
    kinds = {"integer": pl.Int64, "decimal(9,2)": pl.Decimal(9, 2), "timestamp": pl.String}
    declared = types or {}
    frame = pl.scan_csv(path, infer_schema=False, schema_overrides={name: kinds[declared[name]] for name in declared})
    # With its format given, a time is read several times faster than by the CSV reader.
    times = [name for name in declared if declared[name] == "timestamp"]
    return frame.with_columns(pl.col(name).str.to_datetime("%Y-%m-%d %H:%M:%S", cache=False) for name in times)


def polars(query: Callable[[Any], Any], keeps_order: bool = False) -> dict[str, Action]:
    """`query` takes the module, and returns a lazy frame."""

    def run() -> None:
        frame = query(importlib.import_module("polars"))
        frame.sink_csv(OUTPUT, maintain_order=keeps_order, datetime_format="%Y-%m-%d %H:%M:%S")

    return {"Polars": run}
