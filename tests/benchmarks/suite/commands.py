"""Each command other than a plain `run`, on a job that looks up the sales and upserts them."""

import shutil
from pathlib import Path

from . import databases
from .inputs import Inputs, Shape
from .workload import JOB, SALE_TYPES, Bench, Trial, Workload, node, source, write_job

# A kept test holds at most 20,000 rows.
TEST_ROWS = 10_000


def write_load(inputs: Inputs, connection: dict[str, object]) -> None:
    write_job(
        source("sales", inputs.sales(), SALE_TYPES),
        source("known", inputs.members()),
        node("lookup", "static_lookup", input="sales", reference="known", keys=["id"], returns=["segment"]),
        node("load", "table_target", input="lookup", connection="dw", table="sale", mode="upsert", keys=["order_id"]),
        connection=connection,
    )


def remove_copies() -> None:
    shutil.rmtree("copy", ignore_errors=True)
    Path("mapping.xlsx").unlink(missing_ok=True)


def command(name: str, *arguments: str) -> Workload:
    def prepare(bench: Bench) -> Trial:
        write_load(bench.inputs, {"driver": "sqlite", "database": "commands.sqlite"})
        return Trial(arguments=arguments, reset=remove_copies)

    return Workload(f"command/{name}", prepare)


def sql(bench: Bench) -> Trial:
    write_load(bench.inputs, databases.postgres(bench.servers).connection)
    return Trial(arguments=("sql", JOB, "--dialect", "postgresql"))


def marks(bench: Bench) -> Trial:
    database = databases.sqlite(bench.servers)
    database.run("CREATE TABLE IF NOT EXISTS feed AS SELECT 1 AS id, 1 AS revision;")
    write_job(
        node(
            "feed",
            "table_source",
            connection="dw",
            table="feed",
            types={"id": "integer", "revision": "integer"},
            incremental={"column": "revision"},
        ),
        node("load", "table_target", input="feed", connection="dw", table="fed", mode="upsert", keys=["id"]),
        connection=database.connection,
    )
    bench.mapwright("run", JOB)
    return Trial(arguments=("marks", JOB))


def test(bench: Bench) -> Trial:
    few = Inputs(Path("few"), Shape(), min(bench.inputs.rows, TEST_ROWS))
    write_job(
        source("sales", f"few/{few.sales()}"),
        source("known", f"few/{few.members()}"),
        node("lookup", "static_lookup", input="sales", reference="known", keys=["id"], returns=["segment"]),
    )
    bench.mapwright("test", JOB, "--keep", "lookup")
    return Trial(arguments=("test", JOB))


WORKLOADS = [
    command("dry_run", "run", JOB, "--dry-run"),
    command("preview", "preview", JOB, "lookup"),
    command("preview_limit", "preview", JOB, "lookup", "--limit", "100"),
    command("preview_explain", "preview", JOB, "lookup", "--explain"),
    command("preview_profile", "preview", JOB, "lookup", "--profile"),
    command("check", "check", JOB),
    command("check_rows", "check", JOB, "--rows"),
    command("check_replay", "check", JOB, "--replay"),
    command("history", "history", JOB),
    command("lineage", "lineage", JOB, "lookup", "segment"),
    command("export_folder", "export", JOB, "folder", "copy"),
    command("export_mapping", "export", JOB, "mapping", "mapping.xlsx"),
    command("functions", "functions"),
    command("example", "example", "data-vault", "copy"),
    Workload("command/sql", sql),
    Workload("command/marks", marks),
    Workload("command/test", test),
]
