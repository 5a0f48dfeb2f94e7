"""The tests' PostgreSQL and MariaDB servers, which are started only if a workload asks for them."""

import json
import os
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from .program import call

SCRIPT = Path(__file__).resolve().parents[2] / "support" / "servers"
VARIABLE = "MAPWRIGHT_TEST_SERVERS"


class Servers:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder = folder
        self.cleanup = cleanup
        self.database = f"benchmark_{os.getpid()}"

    @cached_property
    def ports(self) -> dict[str, str]:
        if not Path(os.environ.get(VARIABLE, self.folder), "servers.json").exists():
            os.environ[VARIABLE] = str(self.folder / "servers")
            call([SCRIPT, "start"])
            self.cleanup.callback(call, [SCRIPT, "stop"])
        return dict(json.loads(Path(os.environ[VARIABLE], "servers.json").read_text()))

    @cached_property
    def psql(self) -> list[str]:
        client = ["psql", "-XqAt", "-vON_ERROR_STOP=1", "-h127.0.0.1", f"-p{self.ports['postgresql']}", "-Uadmin"]
        return self._in_own_database(client, "postgres")

    @cached_property
    def mariadb(self) -> list[str]:
        client = ["mariadb", "--no-defaults", "--local-infile", "--skip-ssl", "--quick", "-BN", "-h127.0.0.1"]
        return self._in_own_database([*client, f"-P{self.ports['mysql']}", "-uadmin"], "mysql")

    def _in_own_database(self, client: list[str], existing: str) -> list[str]:
        call([*client, existing], f"CREATE DATABASE {self.database};")
        self.cleanup.callback(call, [*client, existing], f"DROP DATABASE {self.database};")
        return [*client, self.database]
