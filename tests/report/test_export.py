"""`replication export`."""

import csv
import io
import shutil
import subprocess

import pandas as pd
import pytest
from support import drawn
from support.drawn import part, report, result

from replication.report import latex
from replication.report.export import effects_csv
from replication.report.tables import Table

AWKWARD = r"[a] *\input{x} $&#^_%~<>|" + '"`-- ρ Δ β α −∞ μοβ πορτοκαλί ΐ синий ё kırmızı ģ 青 ✓'


def stored(folder, report):
    folder.mkdir()
    (folder / "report.json").write_text(report.model_dump_json(), "utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_writes_the_effects_the_tables_and_every_figure(command, tmp_path):
    table1 = {"table1": drawn.exhibits()["table1"]}
    stored(tmp_path / "run", drawn.whole(exhibits=table1))
    assert command("export", "run", "--out", "out")[0] == 0
    out = tmp_path / "out"
    assert pd.read_csv(out / "effects.csv")["estimate"].tolist() == [0.25, 0.5, 0.25, 0.3, 0.2]
    assert {path.stem for path in (out / "tables").iterdir()} == {
        *("all", "preamble", "claims", "probes", "figure-table1", "variants-geometry-star"),
        *("effects-geometry-star", "effects-topology-plain", "effects-probe-counts"),
    }
    assert r"An RDM follows the language. & INCONCLUSIVE, with 1 caveat &" in (
        out / "tables" / "claims.tex"
    ).read_text("utf-8")
    figures = sorted((out / "figures").glob("*.svg"))
    assert [path.stem for path in figures] == [
        *("forest-1-geometry-star", "forest-2-topology-plain", "geometry-rivals"),
        *("variants-geometry-star-1-by-layer", "variants-geometry-star-2"),
    ]
    assert {"Word counts", ".200 [.150, .250]"} < set(drawn.svg_texts(figures[2].read_bytes()))
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in figures)


def test_it_can_be_repeated_but_replaces_nothing(command, tmp_path):
    stored(tmp_path / "run", report(result()))
    out = tmp_path / "out"
    assert [command("export", "run", "--out", out)[0] for _ in range(2)] == [0, 0]
    (out / "tables" / "claims.tex").write_text("my own edits")
    (out / "effects.csv").unlink()
    before = contents(out)
    status, _, err = command("export", "run", "--out", out)
    assert status == 2 and "claims.tex: would be replaced" in err
    assert contents(out) == before


@pytest.mark.parametrize(
    ("run", "out", "told"),
    [("nowhere", "out", "no such folder"), ("run", "run/report.json", "Name a writable folder")],
)
def test_bad_input_is_refused_in_one_line(command, tmp_path, run, out, told):
    stored(tmp_path / "run", report(result(effects=[])))
    status, _, err = command("export", run, "--out", out)
    assert (status, err.count("\n")) == (2, 1) and told in err
    assert not (tmp_path / "out").exists()


def test_a_name_cannot_lead_a_file_out_of_the_folder(command, tmp_path):
    stored(tmp_path / "run", report(result("/../../../x", effects=[part()])))
    command("export", "run", "--out", "out")
    assert (tmp_path / "out" / "tables" / "effects-x.tex").exists()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@x", " =1", "\t1"])
def test_no_cell_is_a_formula_and_negative_numbers_stay_numbers(name):
    effects = [part(name, -0.25, n=7, bounds=(-0.5, None)), part('синий, "a"\nb')]
    content = effects_csv(report(result(effects=effects))).decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(content, newline=""))
    assert (first["name"], first["key"], second["name"]) == (
        f"'{name}",
        f"'{name}",
        effects[1].name,
    )
    numbers = [first[key] for key in ("estimate", "n", "bounds_low", "bounds_high")]
    assert numbers == ["-0.25", "7", "-0.5", ""]


def test_latex_takes_nothing_in_a_name_for_markup():
    assert latex.escape(r"[1] \x{50%} a_b--c") == (
        r"{[}1{]} \textbackslash{}x\{50\%\} a\_b-\kern0pt -c"
    )
    assert latex.escape("ρ βα синий 青\x00") == (
        r"\ensuremath{\rho} \inGreek{βα} \inCyrillic{синий} \inOther{9752} "
    )


@pytest.mark.parametrize(
    ("engine", "needs"),
    [("pdflatex", ["t2aenc.def", "lgrenc.def"]), ("lualatex", ["fontspec.sty", "luaotfload.sty"])],
)
def test_the_tables_compile_whatever_the_names(engine, needs, tmp_path):
    lookup = ["kpsewhich", "booktabs.sty", *needs]
    if not shutil.which(engine) or subprocess.run(lookup, capture_output=True).returncode:
        pytest.skip(f"{engine} or one of its packages is not installed")
    files = {
        "preamble.tex": latex.PREAMBLE,
        "table.tex": latex.table(Table(["a", AWKWARD], [[AWKWARD, "1"]] * 2), AWKWARD),
        "all.tex": latex.document(["table.tex"]),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    command = [engine, "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    log = (tmp_path / "all.log").read_text("utf-8", "replace")
    assert done.returncode == 0 and "Missing character" not in log, log[-3000:]
