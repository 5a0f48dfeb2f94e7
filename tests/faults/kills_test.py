"""kill -9 at any moment leaves the load before or after, and the next run needs no help."""

import random
import shutil
import signal
import sys
import time
from collections import Counter

from databases import Sqlite
from nightly_load import NightlyLoad
from workspace import JOB, SEED, OnPostgres, OnSqlite, open_files

KILLS = 200


class Kills(NightlyLoad):
    def kill_after(self, seconds: float) -> bool:
        """Whether the run was still going."""
        run = self.start()
        time.sleep(seconds)
        run.kill()
        _, messages = run.communicate()
        self.assertIn(run.returncode, [0, -signal.SIGKILL], messages)
        return run.returncode != 0

    def outcome(self) -> str:
        tables = self.tables()
        is_loaded = tables != self.tables_after(self.night - 1)
        if is_loaded:
            self.assertEqual(tables, self.tables_after(self.night))
        for found, old, new in zip(self.files(), self.files_after(self.night - 1), self.files_after(self.night)):
            self.assertIn(found, [old, new] if is_loaded else [old])
        return "after" if is_loaded else "before"

    def test_random_moments(self):
        moments = random.Random(SEED)
        outcomes = Counter()
        self.next_night()
        began = time.monotonic()
        self.expect(self.start(), 0)
        duration = time.monotonic() - began
        while outcomes.total() < KILLS or len(outcomes) < 2:
            self.assertLess(self.night, 10 * KILLS, f"With seed {SEED}, the kills met only {outcomes}.")
            self.next_night()
            # Most moments are late, since the first part of a run only starts the program.
            was_killed = self.kill_after(duration * moments.random() ** 0.5)
            # The scale follows the machine's load, so that about one run in six outlives its moment.
            duration *= 1.02 if was_killed else 0.9
            if was_killed:
                # Looking at a SQLite file rolls its journal back, which the next run must be left to do.
                outcomes[self.outcome_without_recovery()] += 1
                self.expect(self.start(), 0)
            self.expect_night(self.night)
        print(f"seed {SEED}: {dict(outcomes)}", file=sys.stderr)


class PostgresKills(Kills, OnPostgres):
    outcome_without_recovery = Kills.outcome


class SqliteKills(Kills, OnSqlite):
    def outcome_without_recovery(self) -> str:
        copies = self.folder.with_name("copies")
        copies.mkdir()
        for path in self.folder.glob("dw.sqlite*"):
            shutil.copy(path, copies)
        original, self.dw = self.dw, Sqlite(copies / "dw.sqlite")
        try:
            return self.outcome()
        finally:
            self.dw = original
            shutil.rmtree(copies)

    def test_lock_file_of_a_dead_run_holds_nobody_up(self):
        # As left by a kill just after making it, and by one in a container that has since got another name.
        for content in ["", "1\nmapwright\nanother-host\n"]:
            (self.folder / "dw.sqlite-mapwright.lock").write_text(content)
            self.next_night()
            self.expect_next_run_to_end_right()


class SpillingKill(OnSqlite):
    def test_nothing_stays_in_the_temporary_folder(self):
        rows = 100_000
        dw = self.new_database("dw")
        dw.execute("CREATE TABLE t (id text PRIMARY KEY, note text)")
        (self.folder / "in.csv").write_text("id,note\n" + "".join(f"{key},Note {key}\n" for key in range(rows)))
        source = {"id": "in", "type": "csv_source", "path": "in.csv"}
        target = {"id": "t", "type": "table_target", "input": "in", "connection": "dw", "table": "t",
                  "mode": "upsert", "keys": ["id"]}
        self.save_job([source, target | {"post_sql": [Sqlite.ENDLESS]}], dw=dw)
        run = self.start("run", JOB, "--memory", "1MB")
        self.wait_until(lambda: any(path.startswith(str(self.temporary)) for path in open_files(run).values()), run)
        run.kill()
        self.expect(run, -signal.SIGKILL)
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(dw.rows("SELECT count(*) FROM t"), ["0"])
        self.save_job([source, target], dw=dw)
        self.expect(self.start("run", JOB, "--memory", "1MB"), 0)
        self.assertEqual(dw.rows("SELECT count(*) FROM t"), [str(rows)])
