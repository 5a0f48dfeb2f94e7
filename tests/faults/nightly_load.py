"""A load of three tables, their marks and two files, and a model of what each night must leave in them."""

from databases import Sqlite

FILES = ["out/customers.csv", "out/notes.csv"]


class NightlyLoad:
    """To mix into a Workspace. The first night is loaded; each later one changes every customer and adds one."""

    customers = 300

    def setUp(self):
        super().setUp()
        self.shop = Sqlite(self.folder / "shop.sqlite")
        self.shop.execute("CREATE TABLE customer (id integer PRIMARY KEY, note text, night integer)")
        self.dw = self.new_database("dw")
        (self.folder / "out").mkdir()
        self.night = 0
        self.save_load()
        self.next_night()
        self.expect(self.start(), 0)
        self.tidy_names = self.names()

    def save_load(self, last_statement: str | None = None, files: bool = True) -> None:
        table = {"type": "table_target", "input": "changes", "connection": "dw"}
        file = {"type": "csv_target", "input": "customer.table"}
        self.save_job([
            {"id": "changes", "type": "table_source", "connection": "shop", "table": "customer",
             "incremental": {"column": "night"}},
            table | {"id": "stage", "table": "stage", "mode": "replace", "staging": True},
            table | {"id": "customer", "table": "customer", "mode": "upsert", "keys": ["id"], "surrogate_key": "sk"},
            table | {"id": "nights", "type": "hub_target", "table": "nights", "keys": ["night"], "key": "sk",
                     "post_sql": [last_statement] if last_statement else []},
            *([file | {"id": "customers", "path": FILES[0], "columns": ["id", "night"]},
               file | {"id": "notes", "path": FILES[1], "columns": ["id", "note"]}] if files else []),
        ], shop=self.shop, dw=self.dw)

    def source_rows(self, night: int) -> list[tuple[int, str]]:
        return [(key, f"Customer {key} on night {night}") for key in range(1, self.customers + night + 1)]

    def next_night(self) -> None:
        self.night += 1
        values = ", ".join(f"({key}, '{note}', {self.night})" for key, note in self.source_rows(self.night))
        self.shop.execute(f"REPLACE INTO customer VALUES {values}")

    def tables_after(self, night: int) -> dict[str, list[str]]:
        rows = self.source_rows(night)
        return {"stage": [f"{key}|{note}" for key, note in rows],
                "customer": [f"{key}|{key}|{note}" for key, note in rows],
                "nights": [f"{each}|{each}" for each in range(1, night + 1)],
                "marks": [f"{table}|{night}" for table in ["customer", "nights", "stage"]]}

    def files_after(self, night: int) -> list[str]:
        rows = self.source_rows(night)
        return ["id,night\n" + "".join(f"{key},{night}\n" for key, _ in rows),
                "id,note\n" + "".join(f"{key},{note}\n" for key, note in rows)]

    def tables(self) -> dict[str, list[str]]:
        self.wait_until(self.dw.is_idle)
        return {"stage": self.dw.rows("SELECT id, note FROM stage ORDER BY id"),
                "customer": self.dw.rows("SELECT sk, id, note FROM customer ORDER BY id"),
                "nights": self.dw.rows("SELECT sk, night FROM nights ORDER BY night"),
                "marks": self.dw.rows("SELECT target_table, mark FROM mapwright_marks "
                                      "WHERE source_key NOT LIKE 'receipt %' ORDER BY target_table")}

    def files(self) -> list[str]:
        return [(self.folder / name).read_text() for name in FILES]

    def expect_night(self, night: int) -> None:
        self.assertEqual(self.tables(), self.tables_after(night))
        self.assertEqual(self.files(), self.files_after(night))
        self.assertEqual(self.names(), self.tidy_names)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def expect_next_run_to_end_right(self) -> None:
        self.save_load()
        self.expect(self.start(), 0)
        self.expect_night(self.night)

    def expect_nothing_lost(self) -> None:
        self.expect_night(self.night - 1)
        self.expect_next_run_to_end_right()
