"""`list`, `explain` and `lines`."""

import os
import subprocess
import sys

from replication.suite.paper import catalogue


def test_list_has_every_claim_in_any_locale_and_imports_nothing_heavy():
    program = (
        "import atexit, sys; from replication.cli import main;"
        "heavy = {'numpy', 'numba', 'pandas', 'pytest', 'torch'};"
        "atexit.register(lambda: print(*heavy & {*sys.modules}, end='', file=sys.stderr)); main()"
    )
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-c", program, "list"], capture_output=True, env=narrow)
    assert (done.returncode, done.stderr) == (0, b"")
    assert all(text in done.stdout.decode() for text in (*catalogue(), ".495", "ρ"))


def test_explain(command):
    status, out, _ = command("explain", "topology.small-effect")
    assert status == 0 and all(word in out for word in ("Source", "Rule", "10%", "Assumptions"))
    status, _, err = command("explain", "topology.small-efect")
    assert status == 2 and "Did you mean 'topology.small-effect'" in err


def test_explain_takes_part_of_a_name_and_leaves_no_placeholder(command):
    status, out, _ = command("explain", "Language-")
    named = {name for name in catalogue() if f"replication run -k {name}" in out}
    assert status == 0 and named == {name for name in catalogue() if "language-" in name}
    assert "RDM" in out and "$" not in out


def test_lines_are_tab_separated_and_never_formulas(command, tmp_path):
    (tmp_path / "ru.txt").write_text("=1+1 и «Голубое» небо\nтёмно-синий\tдом\n", "utf-8")
    status, out, _ = command("lines", "--corpus", tmp_path, "--language", "ru")
    assert (status, out) == (0, "голубой\tГолубое\t'=1+1 и «Голубое» небо\n")
    assert command("lines", "--corpus", tmp_path, "--language", "en")[0] == 2
