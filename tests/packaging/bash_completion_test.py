#!/usr/bin/python3
"""What bash offers at each place of a call."""

import unittest

from support import MAPWRIGHT, FolderTest, output_of

COMPLETE = """source <("$0" completion)
COMP_WORDS=(mapwright "$@") COMP_CWORD=$#
_mapwright mapwright "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
for word in "${COMPREPLY[@]}"; do echo "$word"; done"""


class CompletionTest(FolderTest):
    def test_offers(self) -> None:
        for name in ("my load.job.json", "test.env.json", "rows.csv"):
            (self.folder / name).touch()
        (self.folder / "jobs").mkdir()
        jobs = ["jobs", "my load.job.json"]
        offers: dict[tuple[str, ...], list[str]] = {
            ("ex",): ["example", "export"],
            ("--v",): ["--version"],
            ("run", "--d"): ["--dry-run"],
            ("check", "--d"): [],
            ("run", ""): jobs,
            ("run", "a.job.json", "--json", ""): jobs,
            ("run", "--env", "t"): ["test.env.json"],
            ("run", "--threads", ""): [],
            ("preview", "--set", "day", "=", "1", ""): jobs,
            ("preview", "a.job.json", ""): [],
            ("export", "a.job.json", "--env", "test", "c"): ["command", "cron"],
            ("export", "a.job.json", "job", "r"): ["rows.csv"],
            ("example", "mi"): ["missed-load"],
            ("unknown", ""): [],
        }
        for words, wanted in offers.items():
            with self.subTest(words):
                offered = output_of("bash", "-c", COMPLETE, MAPWRIGHT, *words, folder=self.folder)
                self.assertEqual(sorted(offered.splitlines()), wanted)


if __name__ == "__main__":
    unittest.main()
