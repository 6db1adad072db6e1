"""`replication export`."""

import csv
import io
import re
import shutil
import subprocess

import pandas as pd
import pytest
from support import drawn
from support.drawn import part, report, result

from replication.cli.export import effects_csv
from replication.report import latex
from replication.report.tables import Table
from replication.suite.evidence import ModelUsed
from replication.suite.schema import Row

AWKWARD = r"[a] *\input{x} $&#^_%~<>|" + '"`-- ρ Δ β α −∞ μοβ πορτοκαλί ΐ синий ё kırmızı ģ 青 ✓'


def stored(folder, report):
    folder.mkdir()
    (folder / "report.json").write_text(report.model_dump_json(), "utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def written(folder):
    return {path.name for path in contents(folder)}


def test_it_writes_what_it_lists_and_the_csv_has_the_variants(command, tmp_path):
    stored(tmp_path / "run", drawn.whole(exhibits={"table1": drawn.exhibits()["table1"]}))
    assert command("export", "run", "--out", "out")[0] == 0
    assert written(tmp_path / "out") == set(command("export", "run", "--list")[1].split())
    assert {"headlines.tex", "controls-geometry.pdf", "figure-table1.tex"} < written(tmp_path)
    table = pd.read_csv(tmp_path / "out" / "effects.csv").query("claim == 'geometry.star'")
    assert table[table.variant.isna()].estimate.tolist() == [0.25, 0.5, 0.3]
    assert table.groupby("variant_group").estimate.agg(list).tolist() == [[0.2] * 3, [-0.1]]


def test_one_file_can_be_asked_for(command, tmp_path):
    stored(tmp_path / "run", drawn.whole())
    command("export", "run", "--out", "a", "--only", "headlines.tex")
    assert written(tmp_path / "a") == {"headlines.tex", "preamble.tex"}
    command("export", "run", "--out", "b", "--only", "controls-geometry.pdf", "--svg")
    svg = (tmp_path / "b" / "figures" / "controls-geometry-1.svg").read_bytes()
    assert {"Counts", ".600 [.550, .650]"} < set(drawn.svg_texts(svg))


def test_the_appendix_has_the_limits_and_the_set_up_and_brings_its_figures(command, tmp_path):
    made = drawn.whole(exhibits={"rdms": drawn.rdms()})
    made.provenance.models["mine"] = ModelUsed(source="lab/mine", revision="abc123", layer=8)
    stored(tmp_path / "run", made)
    command("export", "run", "--out", "out", "--only", "appendix.tex")
    text = (tmp_path / "out" / "appendix.tex").read_text("utf-8")
    told = "Word counts do as well.", "some novels", "seed 0", "abc123", "The text is another."
    assert all(x in text for x in (*told, made.evidence, "repeat/profile.toml", "4 shared RDMs"))
    included = set(re.findall(r"includegraphics.*\{figures/(.*)\}", text))
    assert "rdms.pdf" in included and written(tmp_path / "out") == {"appendix.tex", *included}


def test_what_the_font_lacks_is_written_as_svg_and_never_as_a_box(command, tmp_path):
    stored(tmp_path / "run", report(result(effects=[part("青", published=0.3)])))
    _, out, _ = command("export", "run", "--out", "out", "--only", "claims.pdf")
    assert written(tmp_path / "out") == {"claims-1.svg"} and "claims-1.svg" in out


def test_it_says_which_paper_is_not_installed(command, tmp_path):
    stored(tmp_path / "run", report(result("absent.x", study="absent", effects=[])))
    status, out, _ = command("export", "run", "--out", "out")
    assert status == 0 and "'absent'" in out


def test_it_can_be_repeated_but_replaces_nothing(command, tmp_path):
    stored(tmp_path / "run", report(result(effects=[part()])))
    out = tmp_path / "out"
    assert [command("export", "run", "--out", out)[0] for _ in range(2)] == [0, 0]
    (out / "tables" / "claims.tex").write_text("my own edits")
    (out / "effects.csv").unlink()
    before = contents(out)
    status, _, err = command("export", "run", "--out", out)
    assert status == 2 and "claims.tex: would be replaced" in err
    assert contents(out) == before


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("nowhere --out out", "no such folder"),
        ("run --out run/report.json", "writable"),
        ("run", "--out"),
        ("run --out out --only claims", "'claims.tex'"),
    ],
)
def test_bad_input_is_refused_in_one_line(command, tmp_path, arguments, told):
    stored(tmp_path / "run", report(result(effects=[])))
    status, _, err = command("export", *arguments.split())
    assert (status, err.count("\n")) == (2, 1) and told in err
    assert not (tmp_path / "out").exists()


def test_a_name_cannot_lead_a_file_out_of_the_folder(command, tmp_path):
    control = result(study="/../../../x", rows=[Row(label="A", value="Δ", there="YES")])
    stored(tmp_path / "run", report(probes=[control]))
    command("export", "run", "--out", "out")
    assert (tmp_path / "out" / "tables" / "controls-x.tex").exists()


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
def test_the_tables_and_the_appendix_compile_whatever_the_names(engine, needs, tmp_path):
    lookup = ["kpsewhich", "booktabs.sty", *needs]
    if not shutil.which(engine) or subprocess.run(lookup, capture_output=True).returncode:
        pytest.skip(f"{engine} or one of its packages is not installed")
    files = {
        "preamble.tex": latex.document("preamble.tex"),
        "table.tex": latex.table(Table(["a", AWKWARD], [[AWKWARD, "1"]] * 2), AWKWARD),
        "narrow.tex": latex.tabular(Table(["a", "b"], [[AWKWARD, "↳ 1"]] * 2)),
        "all.tex": latex.document("all.tex", names=["table.tex", "narrow.tex"]),
        "appendix.tex": latex.document(
            "appendix.tex", report=drawn.report_naming(AWKWARD), plates={}, drawn={}
        ),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    for name in ("all", "appendix"):
        command = [engine, "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        log = (tmp_path / f"{name}.log").read_text("utf-8", "replace")
        assert done.returncode == 0 and "Missing character" not in log, log[-3000:]
