import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

import newlife
from newlife.cli.main import main

COMMAND = [sys.executable, "-m", "newlife", "random", "--seed", "1"]


def call(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_it_writes_what_python_gives_and_reports_a_drawn_seed():
    result = call("random --bytes 1e5")
    seed = int(result.stderr.split()[-1])
    assert result.stdout_bytes == newlife.random_bytes(100_000, seed)


@pytest.mark.parametrize("option", ["bytes", "seed"])
def test_a_bad_number_is_refused(option):
    result = call(f"random --{option} -1")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{option}: '-1' is out of range" in result.stderr


def test_the_help_warns_off_cryptography():
    assert "not for cryptography" in call("random --help").stdout


def test_a_closed_pipe_ends_it_quietly():
    newlife.random_bytes(1)
    with subprocess.Popen(COMMAND, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.read(10)) == 10
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_terminal_gets_no_raw_bytes():
    ours, theirs = pty.openpty()
    result = subprocess.run([*COMMAND, "--bytes", "9"], stdout=theirs, stderr=subprocess.PIPE)
    os.close(ours), os.close(theirs)
    assert result.returncode == 2
    assert b"> random.bin" in result.stderr
