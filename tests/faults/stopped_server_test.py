"""PostgreSQL goes away, or the run is stopped, at the worst moments. The server is this file's own."""

import os
import runpy
import shutil
import signal
import tempfile
from pathlib import Path

from databases import Postgres
from nightly_load import NightlyLoad
from workspace import Workspace

SERVERS = runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "servers"))
PORT = "5432"


class OwnServer(Workspace):
    """It listens only on a socket in its folder, so that nobody can take its port while it is down."""

    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp(prefix="mapwright-server-", dir="/tmp"))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        if owner := SERVERS["OWNER"]:
            os.chown(cls.home, owner["user"], owner["group"])
        SERVERS["call"](cls.home, "initdb -D data -U admin -E UTF8 --no-sync")
        cls.control("start")
        cls.addClassCleanup(cls.control, "stop -m immediate")

    @classmethod
    def control(cls, action: str) -> None:
        # No such standby ever answers, so a transaction that asks for it waits, committed, within its COMMIT.
        SERVERS["call"](cls.home, f"pg_ctl {action} -w -t 120 -D data -l log -o",
                        f"-h '' -p {PORT} -k {cls.home} --fsync=off --synchronous_standby_names=absent "
                        "--synchronous_commit=local")

    def new_database(self, _name: str) -> Postgres:
        database = Postgres(str(self.home), PORT)
        self.addCleanup(database.close)
        return database


class StoppedServer(NightlyLoad, OwnServer):
    def start_until(self, statement: str, wait: str):
        self.next_night()
        self.save_load(statement)
        run = self.start()
        self.wait_until(lambda: wait in self.dw.waits(), run)
        return run

    def start_until_commit(self):
        return self.start_until("SET LOCAL synchronous_commit = on", "SyncRep")

    def stop_server_under(self, run, mode: str, status: int, *phrases: str) -> None:
        self.control(f"stop -m {mode}")
        try:
            self.expect(run, status, *phrases)
            self.expect(self.start(), 1, "Cannot reach", "dw", "server is up")
        finally:
            self.control("start")
            self.dw.reconnect()

    def test_shut_down_before_the_commit(self):
        self.stop_server_under(self.start_until("SELECT pg_sleep(3600)", "PgSleep"), "fast", 1, "dw", "server is up")
        self.expect_nothing_lost()

    def test_crash_before_the_commit(self):
        self.stop_server_under(self.start_until("SELECT pg_sleep(3600)", "PgSleep"), "immediate", 1, "dw", "server is up")
        self.expect_nothing_lost()

    def test_crash_within_the_commit_is_not_called_a_rollback(self):
        self.stop_server_under(self.start_until_commit(), "immediate", 3, "dw", "not known whether")
        self.assertEqual(self.tables(), self.tables_after(self.night))
        self.expect_next_run_to_end_right()

    def test_signal_within_the_commit_lets_the_run_end(self):
        run = self.start_until_commit()
        run.send_signal(signal.SIGTERM)
        self.expect(run, 0)
        self.expect_night(self.night)
