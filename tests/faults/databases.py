"""The databases that a test loads, and looks into behind the program's back."""

import json
import os
import secrets
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path


class Sqlite:
    ENDLESS = "WITH RECURSIVE ever(n) AS (SELECT 1 UNION ALL SELECT n FROM ever) SELECT count(*) FROM ever"

    def __init__(self, path: Path):
        self.path = path
        self.connection = {"driver": "sqlite", "database": path.name}

    def rows(self, query: str) -> list[str]:
        with closing(sqlite3.connect(self.path, timeout=60)) as database:
            return ["|".join(map(str, row)) for row in database.execute(query)]

    def execute(self, script: str) -> None:
        with closing(sqlite3.connect(self.path, timeout=60)) as database:
            database.executescript(f"PRAGMA synchronous = OFF; {script}")

    def is_idle(self) -> bool:
        """Nothing of a run outlives its process."""
        return True

    def close(self) -> None:
        """Each call has closed its own connection."""


class Psql:
    """One session, kept open: it can hold a lock, and starting psql takes as long as a small load."""

    END = "end of answer"

    def __init__(self, host: str, port: str, database: str):
        self.process = subprocess.Popen(
            ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-h", host, "-p", port, "-U", "admin", database],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def rows(self, query: str) -> list[str]:
        print(f"{query};\n\\echo {self.END}", file=self.process.stdin, flush=True)
        rows = []
        while (line := self.process.stdout.readline()) != f"{self.END}\n":
            if not line:
                raise RuntimeError(f"psql failed on: {query}")
            rows.append(line.rstrip("\n"))
        return rows

    def close(self) -> None:
        self.process.communicate()


class Postgres:
    """A new database on a server."""

    def __init__(self, host: str, port: str):
        self.name = f"faults_{secrets.token_hex(6)}"
        self.server = (host, port)
        self.connection = {"driver": "postgresql", "host": host, "port": port, "user": "admin", "database": self.name}
        self.administer(f"CREATE DATABASE {self.name}")
        self.session = Psql(host, port, self.name)

    @staticmethod
    def on_shared_server() -> "Postgres":
        ports = json.loads((Path(os.environ["MAPWRIGHT_TEST_SERVERS"]) / "servers.json").read_text())
        return Postgres("127.0.0.1", ports["postgresql"])

    def administer(self, statement: str) -> None:
        with closing(Psql(*self.server, "postgres")) as session:
            session.rows(statement)

    def reconnect(self) -> None:
        self.session.close()
        self.session = Psql(*self.server, self.name)

    def rows(self, query: str) -> list[str]:
        return self.session.rows(query)

    def execute(self, script: str) -> None:
        self.session.rows(script)

    def waits(self) -> list[str]:
        """What each of the program's sessions is waiting for."""
        return self.rows("SELECT wait_event FROM pg_stat_activity "
                         "WHERE datname = current_database() AND application_name = 'mapwright'")

    def is_idle(self) -> bool:
        """The server may still be carrying out the COMMIT of a run that has died."""
        return not self.waits()

    def close(self) -> None:
        self.session.close()
        self.administer(f"DROP DATABASE {self.name} WITH (FORCE)")
