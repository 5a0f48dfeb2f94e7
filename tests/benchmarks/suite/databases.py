"""Each database: how a job connects to it, and how its own client does the same work in bulk."""

from dataclasses import dataclass

from .program import call
from .servers import Servers
from .workload import Node


@dataclass(frozen=True)
class Database:
    connection: Node
    client: list[str]
    # The type of an indexed text column, and of a time.
    text: str
    time: str
    # Gives a bulk load the memory that it needs.
    tuning: str
    # Patterns, with {table} and {path}.
    load_file: str
    analyze: str
    # Prints the table `member`, with this between its fields.
    print_members: str
    separator: bytes
    # Follows an INSERT into `member`, so that it updates the rows that differ.
    on_conflict: str

    def run(self, script: str) -> bytes:
        return call(self.client, script)


def update_on_conflict(differs: str) -> str:
    return f"""ON CONFLICT (id) DO UPDATE SET name = excluded.name, city = excluded.city, segment = excluded.segment
               WHERE (member.name, member.city, member.segment) {differs} (excluded.name, excluded.city, excluded.segment)"""


def sqlite(_: Servers) -> Database:
    return Database(
        {"driver": "sqlite", "database": "dw.sqlite"},
        ["sqlite3", "-bail", "dw.sqlite"],
        "text",
        "text",
        tuning="PRAGMA cache_size = -500000; PRAGMA temp_store = MEMORY;",
        load_file="\n.import --csv --skip 1 {path} {table}\n",
        print_members="SELECT * FROM member;",
        separator=b"|",
        analyze="",
        on_conflict=update_on_conflict("IS NOT"),
    )


def postgres_through(servers: Servers, connection: Node) -> Database:
    return Database(
        connection,
        servers.psql,
        'text COLLATE "C"',
        "timestamp",
        tuning="SET work_mem = '256MB'; SET temp_buffers = '256MB';",
        load_file="\n\\copy {table} FROM '{path}' CSV HEADER\n",
        print_members="COPY member TO STDOUT;",
        separator=b"\t",
        analyze="ANALYZE {table};",
        on_conflict=update_on_conflict("IS DISTINCT FROM"),
    )


def login(servers: Servers, driver: str) -> Node:
    return {
        "driver": driver,
        "host": "127.0.0.1",
        "port": int(servers.ports[driver]),
        "user": "admin",
        "database": servers.database,
    }


def postgres(servers: Servers) -> Database:
    return postgres_through(servers, login(servers, "postgresql"))


def odbc(servers: Servers) -> Database:
    address = f"Servername=127.0.0.1;Port={servers.ports['postgresql']};Database={servers.database}"
    return postgres_through(
        servers, {"driver": "odbc", "database": f"Driver={{PostgreSQL Unicode}};{address}", "user": "admin"}
    )


def mariadb(servers: Servers) -> Database:
    return Database(
        login(servers, "mysql") | {"tls": "disable"},
        servers.mariadb,
        "varchar(40) COLLATE utf8mb4_nopad_bin",
        "datetime(6)",
        tuning="SET sort_buffer_size = 268435456, tmp_table_size = 268435456, max_heap_table_size = 268435456;",
        load_file="LOAD DATA LOCAL INFILE '{path}' INTO TABLE {table} FIELDS TERMINATED BY ',' IGNORE 1 LINES;",
        print_members="SELECT * FROM member;",
        separator=b"\t",
        analyze="",
        on_conflict="ON DUPLICATE KEY UPDATE member.name = s.name, member.city = s.city, member.segment = s.segment",
    )
