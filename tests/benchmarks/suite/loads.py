"""The table source and each table target, beside set-based SQL in the database's own client."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from . import databases
from .databases import Database
from .inputs import Inputs
from .servers import Servers
from .workload import JOB, OUTPUT, Bench, Node, Trial, Workload, digest_of_lines, node, output, source, write_job

TABLES = ["member", "history", "hub_member", "hub_city", "lives_in", "details"]
ATTRIBUTES = ["name", "city", "segment"]
LOAD_TIME = {"from": "changed_at", "to": "load_dttm"}
LONG_AGO = "'2000-01-01 00:00:00'"


def target(name: str, kind: str, wire: str = "changes", **settings: Any) -> Node:
    return node(name, kind, input=wire, connection="dw", table=name, **settings)


def attributes(database: Database) -> str:
    return ", ".join(f"{name} {database.text}" for name in ATTRIBUTES)


def empty_members(database: Database) -> str:
    return f"""{"".join(f"DROP TABLE IF EXISTS {table};" for table in TABLES)}
        CREATE TABLE member (member_key bigint, id {database.text} NOT NULL PRIMARY KEY, {attributes(database)});"""


def full_members(database: Database, inputs: Inputs) -> str:
    return (
        empty_members(database)
        + database.load_file.format(table="member", path=inputs.members())
        + database.analyze.format(table="member")
    )


def load(database: Database, inputs: Inputs, targets: list[Node], *, tables: str = "", sql: str, result: str) -> Trial:
    """Applies the changes. `tables` makes more tables from the members, and `sql` finds the changes in `stage`."""
    write_job(
        source("changes", inputs.changes(), {"changed_at": "timestamp"}), *targets, connection=database.connection
    )
    script = f"""{database.tuning} BEGIN;
        CREATE TEMPORARY TABLE stage (id {database.text}, {attributes(database)}, changed_at {database.time});
        {database.load_file.format(table="stage", path=inputs.changes())} {database.analyze.format(table="stage")}
        {sql}; COMMIT;"""
    return Trial(
        {"SQL": lambda: database.run(script)},
        reset=lambda: database.run(full_members(database, inputs) + tables),
        result=lambda: digest_of_lines(database.run(result + ";").splitlines()),
    )


def read(database: Database, inputs: Inputs) -> Trial:
    database.run(full_members(database, inputs))
    write_job(
        node("rows", "table_source", connection="dw", table="member"), output("rows"), connection=database.connection
    )

    def rows() -> int:
        lines = Path(OUTPUT).read_bytes().replace(database.separator, b",").splitlines()
        return digest_of_lines(line for line in lines if not line.startswith(b"member_key"))

    return Trial({"SQL": lambda: Path(OUTPUT).write_bytes(database.run(database.print_members))}, result=rows)


def append(database: Database, inputs: Inputs) -> Trial:
    write_job(
        source("rows", inputs.members()), target("member", "table_target", "rows"), connection=database.connection
    )
    script = database.tuning + database.load_file.format(table="member", path=inputs.members())
    return Trial(
        {"SQL": lambda: database.run(script)},
        reset=lambda: database.run(empty_members(database)),
        result=lambda: digest_of_lines(database.run(database.print_members).splitlines()),
    )


def upsert(database: Database, inputs: Inputs) -> Trial:
    return load(
        database,
        inputs,
        [target("member", "table_target", mode="upsert", keys=["id"], columns=ATTRIBUTES, order_by="changed_at")],
        sql=f"""INSERT INTO member (id, name, city, segment) SELECT id, name, city, segment
                FROM (SELECT stage.*, row_number() OVER (PARTITION BY id ORDER BY changed_at DESC) AS age FROM stage) s
                WHERE age = 1 {database.on_conflict}""",
        result="SELECT * FROM member",
    )


def pushed_upsert(database: Database, inputs: Inputs) -> Trial:
    trial = upsert(database, inputs)
    return Trial(trial.peers, ("run", JOB, "--pushdown"), trial.reset, trial.result)


def changed_rows(stored: str) -> str:
    """The staged rows that differ from their key's previous, or else from its row in `stored`. None has a null."""
    now, before = (f"{row}.name || '|' || {row}.city || '|' || {row}.segment" for row in ("stage", "k"))
    return f"""SELECT s.* FROM (SELECT stage.*, {now} AS held, lag({now}) OVER (PARTITION BY id ORDER BY changed_at) AS earlier
                                FROM stage) s
               LEFT JOIN {stored} k ON k.id = s.id WHERE held <> coalesce(earlier, {before}, '')"""


def dimension(database: Database, inputs: Inputs) -> Trial:
    return load(
        database,
        inputs,
        [
            target(
                "history",
                "dimension_target",
                keys=["id"],
                surrogate_key="version_key",
                history=ATTRIBUTES,
                effective="changed_at",
            )
        ],
        tables=f"""CREATE TABLE history (version_key integer PRIMARY KEY, id {database.text} NOT NULL, {attributes(database)},
                       valid_from {database.time} NOT NULL, valid_to {database.time}, UNIQUE (id, valid_from));
                   INSERT INTO history SELECT member.*, {LONG_AGO}, NULL FROM member;
                   {database.analyze.format(table="history")}""",
        sql=f"""CREATE TEMPORARY TABLE fresh AS {changed_rows("(SELECT * FROM history WHERE valid_to IS NULL)")};
                {database.analyze.format(table="fresh")}
                UPDATE history SET valid_to = f.since FROM (SELECT id, min(changed_at) AS since FROM fresh GROUP BY id) f
                WHERE history.id = f.id AND valid_to IS NULL;
                INSERT INTO history
                SELECT (SELECT max(version_key) FROM history) + row_number() OVER (), id, name, city, segment, changed_at,
                       lead(changed_at) OVER (PARTITION BY id ORDER BY changed_at) FROM fresh""",
        result="SELECT id, name, city, segment, valid_from, valid_to FROM history",
    )


def satellite(database: Database, inputs: Inputs) -> Trial:
    return load(
        database,
        inputs,
        [target("details", "satellite_target", keys=["id"], columns=ATTRIBUTES, load_time=LOAD_TIME)],
        tables=f"""CREATE TABLE details (id {database.text} NOT NULL, {attributes(database)},
                       load_dttm {database.time} NOT NULL, PRIMARY KEY (id, load_dttm));
                   INSERT INTO details SELECT id, name, city, segment, {LONG_AGO} FROM member;
                   {database.analyze.format(table="details")}""",
        sql=f"INSERT INTO details SELECT id, name, city, segment, changed_at FROM ({changed_rows('details')}) fresh",
        result="SELECT * FROM details",
    )


def hubs_and_link(database: Database, inputs: Inputs) -> Trial:
    def create(table: str, key: str, columns: dict[str, str]) -> str:
        return f"""CREATE TABLE {table} ({key} integer PRIMARY KEY,
                       {", ".join(f"{name} {kind} NOT NULL" for name, kind in columns.items())},
                       load_dttm {database.time} NOT NULL, UNIQUE ({", ".join(columns)}));"""

    def add_new(table: str, key: str, columns: list[str], rows: str) -> str:
        names = ", ".join(columns)
        return f"""INSERT INTO {table}
                   SELECT (SELECT coalesce(max({key}), 0) FROM {table}) + row_number() OVER (), s.*
                   FROM (SELECT {names}, min(changed_at) FROM {rows} GROUP BY {names}) s
                   LEFT JOIN {table} k USING ({names}) WHERE k.{key} IS NULL"""

    return load(
        database,
        inputs,
        [
            target("hub_member", "hub_target", keys=["id"], key="member_key", load_time=LOAD_TIME),
            target("hub_city", "hub_target", "hub_member", keys=["city"], key="city_key", load_time=LOAD_TIME),
            target(
                "lives_in",
                "link_target",
                "hub_city",
                keys=["member_key", "city_key"],
                key="link_key",
                load_time=LOAD_TIME,
            ),
        ],
        tables=create("hub_member", "member_key", {"id": database.text})
        + create("hub_city", "city_key", {"city": database.text})
        + create("lives_in", "link_key", {"member_key": "integer", "city_key": "integer"})
        + f"INSERT INTO hub_member SELECT member_key, id, {LONG_AGO} FROM member;"
        + database.analyze.format(table="hub_member"),
        sql=";".join(
            [
                add_new("hub_member", "member_key", ["id"], "stage"),
                add_new("hub_city", "city_key", ["city"], "stage"),
                add_new(
                    "lives_in",
                    "link_key",
                    ["member_key", "city_key"],
                    "stage JOIN hub_member USING (id) JOIN hub_city USING (city)",
                ),
            ]
        ),
        result="""SELECT id, m.load_dttm, city, c.load_dttm, l.load_dttm
                  FROM lives_in l JOIN hub_member m USING (member_key) JOIN hub_city c USING (city_key)""",
    )


Connect = Callable[[Servers], Database]
Load = Callable[[Database, Inputs], Trial]


def prepare(connect: Connect, work: Load, bench: Bench) -> Trial:
    return work(connect(bench.servers), bench.inputs)


PLAIN: list[Load] = [read, append, upsert]
WAREHOUSE: list[Load] = [dimension, satellite, hubs_and_link]
LOADS: dict[Connect, list[Load]] = {
    databases.sqlite: PLAIN + WAREHOUSE,
    databases.postgres: [*PLAIN, *WAREHOUSE, pushed_upsert],
    databases.mariadb: PLAIN,
    databases.odbc: PLAIN,
}
WORKLOADS = [
    Workload(f"{connect.__name__}/{work.__name__}", partial(prepare, connect, work))
    for connect, works in LOADS.items()
    for work in works
]
