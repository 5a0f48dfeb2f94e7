"""What the packaging tests share. CTest sets the variables."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["MAPWRIGHT_BUILD"])
MAPWRIGHT = Path(os.environ["MAPWRIGHT"])
HAS_DESIGNER = os.environ["MAPWRIGHT_DESIGNER"] == "1"


def output_of(*command: str | Path, folder: Path | None = None, **variables: str) -> str:
    """Fails the test unless the command succeeds."""
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class FolderTest(unittest.TestCase):
    """Its tests share a temporary folder."""

    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
