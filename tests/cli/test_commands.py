import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import pathdistill
from pathdistill.analysis.run import pipeline
from tests.cases import P53_TARGETS, genes
from tests.outputs import samples
from tests.web.gestures import passing

AS_IS = ["--gmt", "sets.gmt", "--ids", "as-is", "--background", "background.txt"]


def write(name, lines):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


@pytest.fixture
def made_up(command):
    write(
        "sets.gmt",
        ["\t".join(["[red]=1+1\x1b[2J", "", *genes(1, 5)]), "\t".join(["B", "", *genes(6, 10)])],
    )
    write("background.txt", genes(1, 100))
    return write("list.txt", [*genes(1, 3), "G50"])


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("enrich", "enrich"),
        ("concepts", "consolidate"),
        ("network", "network_enrich"),
        ("genes", "match_genes"),
    ],
)
def test_a_command_gives_the_librarys_table_at_full_precision(command, reference, name, function):
    done = command(name, "-", stdin="\n".join(P53_TARGETS))
    expected = getattr(pathdistill, function)(P53_TARGETS, reference=reference).replace("", None)
    assert done.status == 0
    assert "Background: 19,730 genes" in done.err
    pd.testing.assert_frame_equal(
        done.table.dropna(axis=1, how="all"),
        expected.dropna(axis=1, how="all"),
        check_dtype=False,
        check_exact=True,
    )


def test_rank_and_clusters_write_to_a_file(command, reference):
    symbols = reference.load().genes.symbols[::5]
    write("all.rnk", [f"{gene}\t{index * 7919 % 1000 - 500}" for index, gene in enumerate(symbols)])
    assert command("rank", "all.rnk", "-o", "rank.tsv").out == ""
    assert set(pd.read_table("rank.tsv").direction) >= {"up", "down"}
    command("clusters", "--by", "goslim", "--clusters", 7, "--sources", "pid", "-o", "clusters.tsv")
    assert pd.read_table("clusters.tsv").agg(
        {"cluster": "max", "pathway_id": "nunique"}
    ).tolist() == [7, 196]


def test_the_example_fits_a_screen_and_needs_no_connection(command, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    done = command("run", "--example", "-o", "out")
    assert done.status == 0
    assert len(done.out.splitlines()) <= 30
    assert re.search(r"Likely cause: p53.*\n1 +p53[^\n]*network.*in no concept", done.out, re.S)
    assert "Warning" not in done.err
    tables = {f"{name}.tsv" for name in ("genes", "enrichment", "concepts", "network", "clusters")}
    assert tables | {"report.html", "results.xlsx", "run.json"} <= {
        path.name for path in Path("out").iterdir()
    }
    record = json.loads(Path("out/run.json").read_text(encoding="utf-8"))
    assert record["version"] == pathdistill.__version__
    assert len(record["inputs"][0]["sha256"]) == 64


def test_nothing_significant_is_a_result(command, made_up):
    done = command("run", write("weak.txt", ["G1", *genes(50, 60)]), *AS_IS)
    assert done.status == 0
    assert "nothing is significant" in done.out
    assert "Best, but not significant" in done.out
    assert "Nothing is significant" in command("concepts", "weak.txt", *AS_IS).err


def test_a_name_is_never_markup_or_a_control_sequence(command, made_up):
    done = command("run", made_up, *AS_IS)
    assert "[red]=1+1" in done.out
    assert "\x1b" not in done.out


@pytest.mark.parametrize("name", ["enrich", "concepts", "genes"])
def test_a_terminal_gets_a_readable_table(command, made_up, monkeypatch, name):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    done = command(name, made_up, *AS_IS)
    assert "G3" in done.out
    assert "\t" not in done.out


def test_distill_writes_a_report_and_figures(command):
    rows = ["Term\tOverlap\tP-value\tAdjusted P-value\tGenes", "=1+1\t3/9\t1e-9\t1e-6\tA;B;C"]
    done = command("distill", write("enrichr.txt", rows), "-o", "out", "--figures", "svg")
    assert (done.status, "1 term from Enrichr" in done.out) == (0, True)
    assert pd.read_table("out/concepts.tsv").concept_name.tolist() == ["'=1+1"]
    assert Path("out/report.html").exists() and list(Path("out/figures").glob("*.svg"))


def test_several_files_are_compared(command, made_up):
    done = command("run", made_up, write("quiet.txt", genes(60, 70)), *AS_IS, "-o", "out")
    assert "nothing is significant" in done.out
    assert pd.read_table("out/comparison.tsv")[["list", "significant"]].values.tolist() == [
        ["list", True],
        ["quiet", False],
    ]


def test_run_hands_more_lists_than_a_report_takes_to_batch(command, made_up, monkeypatch):
    monkeypatch.setattr(pipeline, "MOST_LISTS", 1)
    done = command("run", made_up, write("other.txt", genes(6, 9)), *AS_IS, "-o", "out")
    assert done.status == 0
    assert set(pd.read_parquet("out/enrichment")["list"]) == {"list", "other"}


def test_a_run_repeats_from_its_record_unless_an_input_has_changed(command, made_up):
    command("run", made_up, *AS_IS, "--paper", "--method", "weighted", "-o", "first")
    assert command("run", "--repeat", "first/run.json", "-o", "again").status == 0
    for name in ("concepts.tsv", "run.json"):
        assert Path("again", name).read_bytes() == Path("first", name).read_bytes()
    write(made_up, genes(1, 4))
    assert (
        "not what first/run.json records: genes" in command("run", "--repeat", "first/run.json").err
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "Give a file of genes"),
        (["run", "list.txt", "--example"], "not both"),
        (["run", "--repeat", "list.txt"], "cannot be read as a run.json"),
        (["run", "--repeat", "x", "--paper"], "leave out --paper"),
        (["run", "list.txt", "--groups", "list.txt"], "--matrix"),
        (["enrich", "absent.txt"], "absent.txt"),
        (["enrich", "-"], "empty"),
        (["enrich", "-", "--background", "-"], "Only one input"),
        (["enrich", "list.txt", *AS_IS, "-o", "list.txt"], "is an input"),
        (["enrich", "list.txt", *AS_IS, "-o", "no/such/folder.tsv"], "Cannot write"),
        (["network", "list.txt", *AS_IS], "--network"),
        (["network", "list.txt", "--network", "absent.tsv"], "absent.tsv"),
        (["concepts", "list.txt", "--clusters", "3", "--similarity", "0.5"], "Give one"),
    ],
)
def test_bad_input_exits_with_two_and_its_cause(command, made_up, arguments, message):
    done = command(*arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert not Path("pathdistill-results").exists()


def test_enrich_starts_without_the_heavy_libraries_and_minds_a_closed_pipe():
    script = "import sys, pathdistill; pathdistill.enrich(['TP53', 'MDM2']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "pandas" in loaded.split()
    assert not {"scipy", "fastapi", "vl_convert", "httpx", "rich"} & set(loaded.split())

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = subprocess.Popen([sys.executable, "-m", "pathdistill", "enrich", "-"], **pipes)
    process.stdout.close()
    assert b"Error" not in process.communicate(b"TP53 MDM2")[1]


def test_a_matrix_alone_gives_its_samples_scores(command):
    samples.matrix().to_csv("matrix.tsv", sep="\t", index_label="gene")
    Path("sets.gmt").write_bytes(samples.gmt(samples.SETS).data)
    own = ["--gmt", "sets.gmt", "--ids", "as-is"]
    done = command("run", "--matrix", "matrix.tsv", *own, "-o", "out")
    assert (done.status, "12 samples" in done.out, "Highest in" in done.out) == (0, True, True)
    saved = pd.read_table("out/sample_scores.tsv").iloc[:, 2:]
    pd.testing.assert_frame_equal(command("samples", "matrix.tsv", *own).table.iloc[:, 2:], saved)
    assert command("run", "--repeat", "out/run.json", "-o", "again").status == 0


def test_a_column_can_be_named_for_one_file(command, made_up):
    for name in ("a.csv", "b=1.csv"):
        passing(30, 10).to_csv(name, index=False)
    done = command("genes", "a.csv", "./b=1.csv", *AS_IS, "--p-column", "./b=1.csv=pvalue")
    assert done.table.groupby("list").size().to_dict() == {"a": 10, "b=1": 30}


def test_the_help_shows_the_options_in_use_and_others_get_a_note(command, made_up):
    assert "--max-p" in (shown := command("enrich", "--help").out) and "--restart" not in shown
    assert "--restart has no effect" in command("enrich", made_up, *AS_IS, "--restart", "0.3").err
