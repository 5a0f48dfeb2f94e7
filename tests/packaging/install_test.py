#!/usr/bin/python3
"""What `cmake --install` puts under a prefix works from there."""

import json
import os
import re
import unittest
from pathlib import Path

from support import BUILD, HAS_DESIGNER, SOURCE, FolderTest, output_of


class InstallTest(FolderTest):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        output_of(os.environ["CMAKE"], "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")

    def manual(self, program: str) -> str:
        return output_of("man", "--local-file", self.prefix / f"share/man/man1/{program}.1.gz", LC_ALL="C")

    def options_in_help(self, program: str, *command: str) -> set[str]:
        return set(re.findall(r"--[a-z-]+", output_of(self.prefix / "bin" / program, *command, "--help")))

    def test_example_runs(self) -> None:
        program = self.prefix / "bin/mapwright"
        job = output_of(program, "example", "missed-load", folder=self.folder).strip()
        summary = output_of(program, "run", job, "--json", folder=self.folder, XDG_STATE_HOME=str(self.folder))
        self.assertEqual(json.loads(summary)["nodes"]["load"]["written"], {"inserted": 2, "updated": 2, "deleted": 0})

    def test_programs_load_nothing_from_the_checkout(self) -> None:
        for program in (self.prefix / "bin").iterdir():
            libraries = output_of("ldd", program)
            for unwanted in (str(SOURCE), str(BUILD), "not found"):
                self.assertNotIn(unwanted, libraries)

    def test_man_page_has_every_command_and_option(self) -> None:
        manual = self.manual("mapwright")
        listing = output_of(self.prefix / "bin/mapwright", "--help").partition("Subcommands:")[2]
        commands = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
        self.assertIn("run", commands)
        for command in commands:
            for words in (f"mapwright {command}", *self.options_in_help("mapwright", command)):
                self.assertIn(words, manual)

    def test_links_of_the_manual_hold(self) -> None:
        documents = self.prefix / "share/doc/mapwright"
        links = [
            page.parent / target
            for page in documents.rglob("*.md")
            for target in re.findall(r"\]\(([\w./-]+\.(?:md|png))[#)]", page.read_text())
        ]
        self.assertIn(documents / "docs/images/designer.png", links)
        self.assertEqual([link for link in links if not link.exists()], [])

    @unittest.skipUnless(HAS_DESIGNER, "the designer is not built")
    def test_designers_man_page_has_every_option(self) -> None:
        self.assertEqual(
            set(re.findall(r"--[a-z-]+", self.manual("mapwright-designer"))), self.options_in_help("mapwright-designer")
        )

    @unittest.skipUnless(HAS_DESIGNER, "the designer is not built")
    def test_desktop_opens_jobs_in_the_designer(self) -> None:
        share = self.prefix / "share"
        entry = share / "applications/mapwright-designer.desktop"
        self.assertEqual(output_of("desktop-file-validate", entry), "")
        output_of("update-mime-database", share / "mime")
        (file_type,) = re.findall(r":(.+):\*\.job\.json", (share / "mime/globs2").read_text())
        self.assertIn(f"MimeType={file_type};", entry.read_text())
        (icon,) = re.findall(r"^Icon=(.+)", entry.read_text(), re.MULTILINE)
        self.assertIn("<path", (share / f"icons/hicolor/scalable/apps/{icon}.svg").read_text())


if __name__ == "__main__":
    unittest.main()
