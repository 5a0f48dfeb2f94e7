"""What the fixtures in saved/ are made from. Run this file to add the present version's:

    MAPWRIGHT=$PWD/build/release/bin/mapwright tests/support/servers run python3 tests/faults/saved_state.py

A folder there is never changed afterwards: it stands for what users have on their disks.
"""

import hashlib
import re
import subprocess
import unittest
from pathlib import Path

from databases import Postgres, Sqlite
from workspace import JOB, OnSqlite

SAVED = Path(__file__).resolve().parent / "saved"
SHOP = """CREATE TABLE customer (id integer PRIMARY KEY, name text, city text, updated timestamp);
INSERT INTO customer VALUES (1, 'Ann', 'Pune', '2024-01-01 08:00:00'), (2, 'Bo', 'Kochi', '2024-01-09 08:00:00'),
                            (3, 'Cy', 'Ooty', '2024-01-10 08:00:00')"""
TARGET = {"input": "changes", "connection": "dw", "keys": ["id"], "surrogate_key": "sk"}
NODES = [
    {"id": "changes", "type": "table_source", "connection": "shop", "table": "customer",
     "incremental": {"column": "updated", "lookback": "3 days"}},
    TARGET | {"id": "load", "type": "table_target", "table": "customer", "mode": "upsert", "order_by": "updated"},
    TARGET | {"id": "versions", "type": "dimension_target", "table": "dim_customer", "history": ["city"],
              "overwrite": ["name"], "effective": "updated"},
]


def history_file(state: Path, job: Path) -> Path:
    return state / "mapwright" / "history" / f"{hashlib.sha256(bytes(job)).hexdigest()[:24]}.jsonl"


def variables_for(database: Postgres) -> dict[str, str]:
    """The saved job leaves the server to the environment."""
    return {"PGHOST": database.server[0], "PGPORT": database.server[1], "PGUSER": "admin", "PGDATABASE": database.name}


class Saving(OnSqlite):
    def save_job_and_history(self, connection: dict, to: Path) -> None:
        dw = Sqlite(self.folder / "dw.sqlite")
        dw.connection = connection
        self.save_job(NODES, "draft.job.json", shop=self.shop, dw=dw)
        self.expect(self.start("export", "draft.job.json", "job", JOB), 0)
        self.expect(self.start(), 2, "has no table")
        self.shop.execute(SHOP)
        self.expect(self.start(), 0)
        to.mkdir(parents=True)
        (self.folder / JOB).rename(to / JOB)
        history = history_file(self.state, self.folder / JOB)
        (to / "history.jsonl").write_text(history.read_text().replace(f"{self.folder}/", ""))
        history.unlink()
        self.shop.execute("DROP TABLE customer")

    def runTest(self):
        version = SAVED / self.expect(self.start("--version"), 0).split()[-1]
        self.shop = self.new_database("shop")
        self.shop.execute("CREATE TABLE other (n)")
        sqlite = self.new_database("dw")
        self.save_job_and_history(sqlite.connection, version / "sqlite")
        (version / "sqlite/dw.sql").write_text(subprocess.check_output(["sqlite3", sqlite.path, ".dump"], text=True))
        postgres = Postgres.on_shared_server()
        self.addCleanup(postgres.close)
        self.environment |= variables_for(postgres)
        self.save_job_and_history({"driver": "postgresql"}, version / "postgresql")
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts"], env=self.environment, text=True)
        # A mark names its table by number, and restoring gives the table another.
        numbers = "".join(f"UPDATE public.mapwright_marks SET incarnation = 'public.{table}'::regclass::oid "
                          f"WHERE incarnation = '{number}';\n"
                          for table in ["customer", "dim_customer"]
                          for number in postgres.rows(f"SELECT '{table}'::regclass::oid"))
        (version / "postgresql/dw.sql").write_text(re.sub(r"(?m)^(--.*|SET .*|SELECT pg_catalog.*|\\.*|)\n", "", dump) + numbers)


if __name__ == "__main__":
    unittest.main()
