"""`list`, `explain` and `lines`."""

import subprocess
import sys

from support.tiny_run import finish, start

from replication.suite.registry import catalogue


def test_list_has_every_claim(command):
    status, out, _ = command("list")
    assert status == 0 and all(name in out for name in catalogue()) and ".495" in out


def test_list_imports_nothing_heavy():
    program = (
        "import sys; from replication.cli.app import app; app(['list'], standalone_mode=False);"
        "heavy = {'numpy', 'numba', 'pandas', 'pytest', 'torch'} & {*sys.modules};"
        "sys.exit(' '.join(heavy) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_explain(command):
    status, out, _ = command("explain", "topology.small-effect")
    assert status == 0 and all(word in out for word in ("Source", "Rule", "10%", "Assumptions"))
    status, _, err = command("explain", "topology.small-efect")
    assert status == 2 and "Did you mean 'topology.small-effect'" in err


def test_lines_are_tab_separated_and_never_formulas(command, tmp_path):
    (tmp_path / "ru.txt").write_text("=1+1 и «Голубое» небо\nтёмно-синий\tдом\n", "utf-8")
    status, out, _ = command("lines", "--corpus", tmp_path, "--language", "ru")
    assert (status, out) == (0, "голубой\tГолубое\t'=1+1 и «Голубое» небо\n")
    assert command("lines", "--corpus", tmp_path, "--language", "en")[0] == 2


def test_output_is_utf8_in_any_locale(tmp_path):
    done = finish(start("list", cwd=tmp_path, PYTHONIOENCODING="ascii"))
    assert done.returncode == 0 and "ρ" in done.stdout
