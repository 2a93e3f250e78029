import subprocess
import sys
from pathlib import Path

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_each_input_gets_a_result_or_a_clear_error():
    command = [sys.executable, "-m", "tests.fuzz", "400"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count(" 0 faults;") == len(TARGETS)
