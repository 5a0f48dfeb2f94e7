#!/usr/bin/python3
"""The Debian packages hold what they should, and the command line's brings no display library to a server."""

import os
import re
import unittest
from pathlib import Path

from support import BUILD, HAS_DESIGNER, FolderTest, output_of

DISPLAY_LIBRARY = re.compile(r"libqt6(gui|widgets)|libx11|libxcb|libwayland|libe?gl[0-9x]|libfontconfig|fonts-")


def names_in(depends: str) -> set[str]:
    """Of alternatives the first, which is what apt installs."""
    return set(re.findall(r"(?:^|,)\s*([a-z0-9][a-z0-9.+-]+)", depends))


def all_that_is_needed(package: Path) -> set[str]:
    listing = output_of("dpkg-query", "--show", "--showformat", "${Package}\t${Depends},${Pre-Depends}\n")
    installed = dict(line.split("\t") for line in listing.splitlines())
    needed: set[str] = set()
    waiting = names_in(output_of("dpkg-deb", "--field", package, "Depends"))
    while waiting:
        needed |= waiting
        waiting = {name for user in waiting for name in names_in(installed.get(user, ""))} - needed
    return needed


def files_in(package: Path) -> set[str]:
    return set(re.findall(r"^-.* \.(/.+)$", output_of("dpkg-deb", "--contents", package), re.MULTILINE))


class DebianPackagesTest(FolderTest):
    packages: dict[str, Path]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        output_of(os.environ["CPACK"], "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder)
        cls.packages = {file.name.partition("_")[0]: file for file in cls.folder.glob("*.deb")}

    def test_command_line_needs_no_display_library(self) -> None:
        needed = all_that_is_needed(self.packages["mapwright"])
        self.assertLessEqual({"libqt6core6", "libqt6sql6-sqlite", "libglib2.0-0", "tzdata"}, needed)
        self.assertEqual(list(filter(DISPLAY_LIBRARY.match, needed)), [])

    def test_command_line_has_its_files(self) -> None:
        wanted = {
            "/usr/bin/mapwright",
            "/usr/share/bash-completion/completions/mapwright",
            "/usr/share/doc/mapwright/copyright",
            "/usr/share/man/man1/mapwright.1.gz",
            "/usr/share/mapwright/job.schema.json",
        }
        self.assertLessEqual(wanted, files_in(self.packages["mapwright"]))

    @unittest.skipUnless(HAS_DESIGNER, "the designer is not built")
    def test_designer_adds_to_the_command_line(self) -> None:
        designer = self.packages["mapwright-designer"]
        needed = all_that_is_needed(designer)
        self.assertLessEqual({"mapwright", "libqt6gui6", "libqt6svg6"}, needed)
        self.assertIn("libx11-6", filter(DISPLAY_LIBRARY.match, needed))
        self.assertIn("/usr/bin/mapwright-designer", files_in(designer))
        self.assertEqual(files_in(designer) & files_in(self.packages["mapwright"]), set())


if __name__ == "__main__":
    unittest.main()
