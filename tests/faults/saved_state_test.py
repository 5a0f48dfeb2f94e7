"""Every version must carry on from the job, the marks and the history that each earlier one saved."""

import json
import shutil
from pathlib import Path

from databases import Sqlite
from saved_state import SAVED, SHOP, history_file, variables_for
from workspace import JOB, OnPostgres, OnSqlite


class SavedState:
    def restore(self, saved: Path) -> None:
        self.shop = Sqlite(self.folder / "shop.sqlite")
        self.shop.execute(SHOP)
        self.dw = self.new_warehouse()
        self.dw.execute((saved / "dw.sql").read_text())
        shutil.copyfile(saved / JOB, self.folder / JOB)
        history = history_file(self.state, self.folder / JOB)
        history.parent.mkdir(parents=True)
        shutil.copyfile(saved / "history.jsonl", history)

    def statuses(self) -> list[str]:
        return [json.loads(line)["status"] for line in self.expect(self.start("history", JOB, "--json"), 0).splitlines()]

    def carry_on(self) -> None:
        self.expect(self.start("check", JOB), 0)
        self.assertEqual(self.expect(self.start("marks", JOB), 0).count("2024-01-10 08:00:00"), 2)
        self.assertEqual(self.statuses(), ["ok", "failed"])
        self.assertIn("customer +3 ~0 -0", self.expect(self.start("history", JOB), 0))
        self.shop.execute("UPDATE customer SET city = 'Goa', updated = '2024-01-20 08:00:00' WHERE id = 3; "
                          "INSERT INTO customer VALUES (4, 'Di', 'Agra', '2024-01-21 08:00:00')")
        nodes = json.loads(self.expect(self.start("run", JOB, "--json"), 0))["nodes"]
        # The first customer is older than the mark less its look-back.
        self.assertEqual(nodes["changes"]["rows"]["out"], 3)
        self.assertEqual(self.dw.rows("SELECT sk, id, city FROM customer ORDER BY sk"),
                         ["1|1|Pune", "2|2|Kochi", "3|3|Goa", "4|4|Agra"])
        self.assertEqual(self.dw.rows("SELECT sk, id, city FROM dim_customer WHERE valid_to IS NULL ORDER BY sk"),
                         ["1|1|Pune", "2|2|Kochi", "4|3|Goa", "5|4|Agra"])
        self.assertEqual(self.dw.rows("SELECT mark FROM mapwright_marks"), ["2024-01-21 08:00:00"] * 2)
        self.assertEqual(self.statuses(), ["ok", "ok", "failed"])

    def test_every_saved_version(self):
        versions = sorted(SAVED.iterdir())
        self.assertTrue(versions)
        for version in versions:
            with self.subTest(version.name):
                self.setUp()
                self.restore(version / self.driver)
                self.carry_on()


class SqliteSavedState(SavedState, OnSqlite):
    driver = "sqlite"

    def new_warehouse(self):
        return self.new_database("dw")


class PostgresSavedState(SavedState, OnPostgres):
    driver = "postgresql"

    def new_warehouse(self):
        database = self.new_database("dw")
        self.environment |= variables_for(database)
        return database
