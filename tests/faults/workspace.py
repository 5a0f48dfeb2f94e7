"""A test with a folder of its own, in which it runs the program that $MAPWRIGHT names."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from contextlib import suppress
from pathlib import Path

from databases import Postgres, Sqlite

JOB = "load.job.json"
SEED = int(os.environ.get("MAPWRIGHT_TEST_SEED", "1"))
# Seconds after which something counts as hung. No passing test waits for it.
PATIENCE = 120
# Root passes every check of permissions, unless it gives that up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []


def open_files(process: subprocess.Popen) -> dict[str, str]:
    """From descriptor to path."""
    found = {}
    with suppress(OSError):
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            with suppress(OSError):
                found[link.name] = os.readlink(link)
    return found


class Workspace(unittest.TestCase):
    def setUp(self):
        home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="mapwright-faults-"))).resolve()
        self.folder, self.temporary, self.state = home / "job", home / "tmp", home / "state"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = os.environ | {"HOME": str(home), "TMPDIR": str(self.temporary), "LC_ALL": "C.UTF-8",
                                         "XDG_STATE_HOME": str(self.state), "XDG_CONFIG_HOME": str(home / "config")}

    def save_job(self, nodes: list[dict], name: str = JOB, **databases) -> None:
        connections = {key: database.connection for key, database in databases.items()}
        (self.folder / name).write_text(json.dumps({"format": 1, "connections": connections, "nodes": nodes}))

    def start(self, *arguments: str, under: list[str] = ()) -> subprocess.Popen:
        process = subprocess.Popen([*under, os.environ["MAPWRIGHT"], *(arguments or ["run", JOB])], cwd=self.folder,
                                   env=self.environment, text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.kill)
        return process

    def expect(self, process: subprocess.Popen, status: int, *phrases: str) -> str:
        """Waits for the end, and returns the output. The phrases are looked for in the messages."""
        output, messages = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, messages)
        for phrase in phrases:
            self.assertIn(phrase, messages)
        return output

    def wait_until(self, has_happened, process: subprocess.Popen | None = None) -> None:
        deadline = time.monotonic() + PATIENCE
        while not has_happened():
            if process and process.poll() is not None:
                self.fail(f"The run ended too early: {process.communicate()}")
            self.assertLess(time.monotonic(), deadline, "It never happened.")
            time.sleep(0.002)

    def names(self) -> list[str]:
        """Of all files, hidden ones too."""
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if not path.is_dir())


class OnSqlite(Workspace):
    def new_database(self, name: str) -> Sqlite:
        return Sqlite(self.folder / f"{name}.sqlite")


class OnPostgres(Workspace):
    def new_database(self, _name: str) -> Postgres:
        database = Postgres.on_shared_server()
        self.addCleanup(database.close)
        return database
