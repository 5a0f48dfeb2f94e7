"""Output paths that are more than a plain new file."""

import os
import stat
import struct

from workspace import JOB, UNPRIVILEGED, OnSqlite

INPUT = "id,name\n1,Ann\n2,Bo\n"
OUTPUT = "name\nAnn\nBo\n"
ACCESS_LIST = "system.posix_acl_access"


class TargetPaths(OnSqlite):
    def setUp(self):
        super().setUp()
        self.input, self.output = self.folder / "in.csv", self.folder / "out.csv"
        self.input.write_text(INPUT)

    def write_to(self, *paths: str, kind: str = "csv_target", more: list[dict] = (), under: list[str] = (), **databases):
        targets = [{"id": f"target{at}", "type": kind, "input": "in", "path": path, "columns": ["name"]}
                   for at, path in enumerate(paths)]
        self.save_job([{"id": "in", "type": "csv_source", "path": "in.csv"}, *targets, *more], **databases)
        return self.start(under=under)

    def link(self, name: str, to: str) -> None:
        (self.folder / name).symlink_to(to)

    def test_source_is_read_whole_before_it_is_replaced(self):
        names = [f"Name {key}\n" for key in range(300_000)]
        self.input.write_text("id,name\n" + "".join(f"1,{name}" for name in names))
        self.expect(self.write_to("in.csv", "out.csv"), 0)
        for path in [self.input, self.output]:
            self.assertTrue(path.read_text() == "name\n" + "".join(names), path)

    def test_source_survives_a_failed_run_that_would_replace_it(self):
        refusal = {"id": "few", "type": "assert", "input": "target0", "min_rows": 3}
        self.expect(self.write_to("in.csv", more=[refusal]), 1, "few")
        self.assertEqual(self.input.read_text(), INPUT)
        self.assertEqual(self.names(), ["in.csv", JOB])

    def test_job_file_is_refused(self):
        self.link("link.csv", JOB)
        for path in [JOB, "link.csv"]:
            with self.subTest(path):
                self.expect(self.write_to(path), 2, path, "the job's own file")
                self.assertIn("csv_source", (self.folder / JOB).read_text())

    def test_database_and_its_companions_are_refused(self):
        dw = self.new_database("dw")
        table = {"id": "t", "type": "table_target", "input": "in", "connection": "dw", "table": "t"}
        self.link("link.csv", "dw.sqlite")
        for path in ["link.csv", "dw.sqlite", "dw.sqlite-wal", "dw.sqlite-journal"]:
            with self.subTest(path):
                self.expect(self.write_to(path, more=[table], dw=dw), 2, path, "the job's databases")
                self.assertEqual(self.names(), ["in.csv", "link.csv", JOB])

    def test_two_targets_cannot_share_a_file_under_any_names(self):
        (self.folder / "sub").mkdir()
        self.link("here", ".")
        self.link("link.csv", "out.csv")
        self.link("chain.csv", "link.csv")
        for exists in [False, True]:
            for path in ["./out.csv", "sub/../out.csv", "here/out.csv", "link.csv", "chain.csv", str(self.output)]:
                with self.subTest(path, exists=exists):
                    self.output.write_text("old") if exists else self.output.unlink(missing_ok=True)
                    self.expect(self.write_to("out.csv", path), 2, "target0", "its own file")
                    self.assertEqual(self.output.read_text() if self.output.exists() else None, "old" if exists else None)

    def test_links_stay_and_their_file_is_replaced(self):
        (self.folder / "deep/down").mkdir(parents=True)
        self.link("short", "deep/down")
        self.link("deep/down/up.csv", "../../out.csv")
        self.link("link.csv", "out.csv")
        self.link("chain.csv", "link.csv")
        for exists in [False, True]:
            for path in ["link.csv", "chain.csv", "short/up.csv"]:
                with self.subTest(path, exists=exists):
                    self.output.write_text("old") if exists else self.output.unlink(missing_ok=True)
                    self.expect(self.write_to(path), 0)
                    self.assertEqual(self.output.read_text(), OUTPUT)
                    self.assertTrue((self.folder / path).is_symlink())

    def test_link_that_leads_nowhere_is_refused(self):
        self.link("loop.csv", "loop.csv")
        self.link("lost.csv", "gone/out.csv")
        self.expect(self.write_to("loop.csv"), 1, "loop.csv", "loop of links")
        self.expect(self.write_to("lost.csv"), 1, "lost.csv", "gone", "does not exist")
        self.assertTrue((self.folder / "loop.csv").is_symlink())

    def test_pipe_and_folder_are_refused(self):
        os.mkfifo(self.folder / "pipe")
        (self.folder / "sub").mkdir()
        self.link("link.csv", "pipe")
        for kind in ["csv_target", "xlsx_target"]:
            for path in ["pipe", "link.csv", "sub"]:
                self.expect(self.write_to(path, kind=kind), 2, path, "Name an ordinary file")
        self.assertTrue((self.folder / "link.csv").is_fifo())

    def test_mode_is_kept(self):
        self.link("link.csv", "out.csv")
        # Only root may replace a file that its owner cannot write.
        for mode in [0o600, 0o640, 0o666, 0o755, *([0o440] if os.geteuid() == 0 else [])]:
            for kind, path in [("csv_target", "out.csv"), ("xlsx_target", "link.csv")]:
                with self.subTest(kind, mode=oct(mode)):
                    self.output.write_text("old")
                    self.output.chmod(mode)
                    self.expect(self.write_to(path, kind=kind), 0)
                    self.assertNotEqual(self.output.read_bytes(), b"old")
                    self.assertEqual(stat.S_IMODE(self.output.stat().st_mode), mode)

    def test_owner_and_group_are_kept(self):
        # An ordinary user can only choose among their own groups.
        owners = (65534, 65534) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
        self.output.write_text("old")
        os.chown(self.output, *owners)
        self.expect(self.write_to("out.csv"), 0)
        self.assertEqual(self.output.read_text(), OUTPUT)
        self.assertEqual((self.output.stat().st_uid, self.output.stat().st_gid), owners)

    def test_access_list_is_kept(self):
        owner, user, group, mask, others, anyone = 1, 2, 4, 16, 32, 0xFFFFFFFF
        entries = [(owner, 6, anyone), (user, 4, os.geteuid()), (group, 0, anyone), (mask, 4, anyone), (others, 0, anyone)]
        access = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
        self.output.write_text("old")
        os.setxattr(self.output, ACCESS_LIST, access)
        self.expect(self.write_to("out.csv"), 0)
        self.assertEqual(self.output.read_text(), OUTPUT)
        self.assertEqual(os.getxattr(self.output, ACCESS_LIST), access)

    def test_read_only_file_is_not_replaced(self):
        self.output.write_text("old")
        self.output.chmod(0o444)
        self.expect(self.write_to("out.csv", under=UNPRIVILEGED), 1, "out.csv", "read-only")
        self.assertEqual(self.output.read_text(), "old")
