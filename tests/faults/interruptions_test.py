"""Signals, a disk that refuses, and an input that shrinks: a clear message, a failing status, and nothing lost."""

import os
import signal
import time
from pathlib import Path

from databases import Sqlite
from nightly_load import FILES, NightlyLoad
from workspace import JOB, UNPRIVILEGED, OnPostgres, OnSqlite, open_files


def files_up_to(size: int) -> list[str]:
    """A write then fails part of the way, as on a full disk, and any user can arrange it."""
    return ["prlimit", f"--fsize={size}"]


class Interruptions(NightlyLoad):
    def setUp(self):
        super().setUp()
        self.next_night()

    def stop_with(self, number: signal.Signals) -> None:
        run = self.start_and_hold_before_commit()
        run.send_signal(number)
        self.expect(run, 1, "Stopped. Nothing was written.")
        self.expect_nothing_lost()

    def run_with_read_only(self, path: Path, *phrases: str) -> None:
        mode = path.stat().st_mode
        path.chmod(0o555)
        try:
            self.expect(self.start(under=UNPRIVILEGED), 1, *phrases)
        finally:
            path.chmod(mode)
        self.expect_nothing_lost()

    def test_ctrl_c(self):
        self.stop_with(signal.SIGINT)

    def test_sigterm(self):
        self.stop_with(signal.SIGTERM)

    def test_no_room_for_an_output_file(self):
        room = len(self.files_after(self.night)[1]) - 1
        self.expect(self.start(under=files_up_to(room)), 1, FILES[1], "free space")
        self.expect_nothing_lost()

    def test_read_only_output_folder(self):
        self.run_with_read_only(self.folder / "out", "Cannot write", "out/", "permissions")

    def test_no_room_to_spill(self):
        (self.folder / "in.csv").write_text("id\n" + "".join(f"{key}\n" for key in range(1000, 200_000)))
        self.save_job([{"id": "in", "type": "csv_source", "path": "in.csv"},
                       {"id": "load", "type": "table_target", "input": "in", "connection": "dw", "table": "customer",
                        "mode": "upsert", "keys": ["id"], "surrogate_key": "sk"}], dw=self.dw)
        self.expect(self.start("run", JOB, "--memory", "1MB", under=files_up_to(100_000)), 1, "TMPDIR")
        (self.folder / "in.csv").unlink()
        self.expect_nothing_lost()

    def freeze_within(self, run, path: Path, end: int) -> bool:
        """Lets it go on in short steps, until it has written rows and not yet read as far as `end`."""
        while True:
            os.kill(run.pid, signal.SIGSTOP)
            if os.waitid(os.P_PID, run.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code != os.CLD_STOPPED:
                return False
            positions = {name: int(Path(f"/proc/{run.pid}/fdinfo/{number}").read_text().split()[1])
                         for number, name in open_files(run).items()}
            written = [at for name, at in positions.items() if name.startswith(str(self.folder / "out"))]
            if 0 < positions.get(str(path), 0) < end and max(written, default=0) > 1000:
                return True
            os.kill(run.pid, signal.SIGCONT)
            time.sleep(0.001)

    def test_input_cut_short_while_it_is_read(self):
        path = self.folder / "in.csv"
        # Cut at a line's end, the file looks whole. Its last line fails a run that gets past the test unseen.
        kept = "id,note\n" + f"1,{'x' * 100}\n" * 300_000
        path.write_text(kept + "2,lost\nwrong,lost\n")
        self.save_job([{"id": "in", "type": "csv_source", "path": "in.csv", "types": {"id": "integer"}},
                       {"id": "file", "type": "csv_target", "input": "in", "path": FILES[0]},
                       {"id": "stage", "type": "table_target", "input": "in", "connection": "dw", "table": "stage",
                        "mode": "replace"}], dw=self.dw)
        for _ in range(50):
            run = self.start("run", JOB, "--threads", "1")
            if self.freeze_within(run, path, len(kept)):
                break
            self.expect(run, 1, "wrong")
        else:
            self.fail("No run was caught in the middle of the file.")
        os.truncate(path, len(kept))
        run.send_signal(signal.SIGCONT)
        self.expect(run, 1, "in.csv", "changed while it was being read")
        path.unlink()
        self.expect_nothing_lost()


class SqliteInterruptions(Interruptions, OnSqlite):
    def start_and_hold_before_commit(self):
        self.save_load(Sqlite.ENDLESS)
        run = self.start()
        self.wait_until((self.folder / "dw.sqlite-journal").exists, run)
        return run

    def test_no_room_for_the_database(self):
        self.save_load("CREATE TABLE large AS SELECT zeroblob(100000)")
        # These fail the journal, the pages that are rewritten, and the pages that are added.
        for room in [10_000, self.dw.path.stat().st_size - 1, self.dw.path.stat().st_size + 50_000]:
            self.expect(self.start(under=files_up_to(room)), 1, "dw.sqlite", "free space")
            self.expect_night(self.night - 1)
        self.expect_next_run_to_end_right()

    def test_no_room_at_all(self):
        self.expect(self.start(under=files_up_to(0)), 1, "free space")
        self.expect_nothing_lost()

    def test_read_only_folder_of_the_database(self):
        self.run_with_read_only(self.folder, "dw.sqlite", "permissions")

    def test_read_only_database(self):
        self.run_with_read_only(self.dw.path, "dw.sqlite", "permissions")


class PostgresInterruptions(Interruptions, OnPostgres):
    def start_and_hold_before_commit(self):
        self.save_load("SELECT pg_sleep(3600)")
        run = self.start()
        self.wait_until(lambda: "PgSleep" in self.dw.waits(), run)
        return run
