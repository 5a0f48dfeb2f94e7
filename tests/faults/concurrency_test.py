"""Eight runs at once on the same tables, half of them with their targets in the opposite order."""

import random

from workspace import SEED, OnPostgres, OnSqlite

RUNS = 8
SHARED_KEYS = 50
OWN_KEYS = 20


class Concurrency:
    def save_run(self, run: int, keys: list[int], **databases) -> str:
        """Each adds one to a counter that it has read, so a lost update shows."""
        (self.folder / f"{run}.csv").write_text("id,run\n" + "".join(f"{key},{run}\n" for key in keys))
        target = {"type": "table_target", "input": "in"}
        targets = [
            target | {"id": "people", "connection": "first", "table": "people", "mode": "upsert", "keys": ["id"],
                      "surrogate_key": "sk"},
            target | {"id": "count", "input": "more", "connection": "first", "table": "counter", "mode": "replace"},
            target | {"id": "log", "connection": "second", "table": "log"},
            target | {"id": "hub", "type": "hub_target", "connection": "second", "table": "hub", "keys": ["id"], "key": "sk"},
        ]
        name = f"{run}.job.json"
        self.save_job([
            {"id": "in", "type": "csv_source", "path": f"{run}.csv", "types": {"id": "integer", "run": "integer"}},
            {"id": "counter", "type": "table_source", "connection": "first", "table": "counter"},
            {"id": "more", "type": "derive", "input": "counter", "columns": [{"name": "n", "value": "n + 1"}]},
            *(reversed(targets) if run % 2 else targets),
        ], name, **databases)
        return name

    def race(self, first, second) -> None:
        first.execute("CREATE TABLE counter (n integer); INSERT INTO counter VALUES (0)")
        shuffler = random.Random(SEED)
        jobs = []
        for run in range(RUNS):
            keys = [*range(SHARED_KEYS), *range(SHARED_KEYS + run * OWN_KEYS, SHARED_KEYS + (run + 1) * OWN_KEYS)]
            shuffler.shuffle(keys)
            jobs.append(self.save_run(run, keys, first=first, second=second))
        total = SHARED_KEYS + RUNS * OWN_KEYS
        # The first wave also races to create the tables.
        for wave in [1, 2, 3]:
            shuffler.shuffle(jobs)
            for process in [self.start("run", job) for job in jobs]:
                self.expect(process, 0)
            self.assertEqual(first.rows("SELECT n FROM counter"), [str(wave * RUNS)])
            self.assertEqual(second.rows("SELECT run, count(*) FROM log GROUP BY run ORDER BY run"),
                             [f"{run}|{wave * (SHARED_KEYS + OWN_KEYS)}" for run in range(RUNS)])
            for database, table in [(first, "people"), (second, "hub")]:
                self.assertEqual(database.rows(f"SELECT count(*), count(DISTINCT id), count(DISTINCT sk), max(sk) FROM {table}"),
                                 [f"{total}|{total}|{total}|{total}"])
            # The shared keys all have the values of whichever run came last.
            self.assertEqual(first.rows(f"SELECT count(DISTINCT run) FROM people WHERE id < {SHARED_KEYS}"), ["1"])
        self.assertEqual([name for name in self.names() if not name.endswith((".csv", ".json", ".sqlite"))], [])

    def test_one_database(self):
        database = self.new_database("dw")
        self.race(database, database)

    def test_two_databases(self):
        self.race(self.new_database("first"), self.new_database("second"))


class SqliteConcurrency(Concurrency, OnSqlite):
    pass


class PostgresConcurrency(Concurrency, OnPostgres):
    pass
