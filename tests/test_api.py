"""What every public function promises: typed options, one warning, and settings by file."""

import inspect
import json
import pydoc
import warnings

import numpy as np
import pandas as pd
import pytest

import pathdistill
from pathdistill import InputError, InputWarning
from pathdistill.options import OPTIONS
from tests.cases import P53_TARGETS
from tests.outputs import samples
from tests.web.gestures import passing

OWN = {"gmt": samples.SETS, "ids": "as-is"}


def keywords(function):
    return inspect.signature(function).parameters.keys() & OPTIONS.keys()


def test_each_function_shows_the_options_that_it_uses():
    assert keywords(pathdistill.run) == OPTIONS.keys()
    assert {"max_p", "alpha", "gmt"} < keywords(pathdistill.enrich)
    assert not {"method", "restart", "seed", "regulons"} & keywords(pathdistill.enrich)
    assert not {"max_p", "alpha"} & keywords(pathdistill.sample_scores)
    assert inspect.signature(pathdistill.enrich).parameters["top"].annotation == int | None
    assert OPTIONS["top"].help in pydoc.render_doc(pathdistill.enrich)


@pytest.mark.parametrize("name", OPTIONS)
def test_a_value_of_the_wrong_type_is_refused(name):
    option = OPTIONS[name]
    wrong = {bool: ["false", 0], int: ["5", 1.5, True], float: ["0.1", True]}.get(option.type)
    for value in [*(wrong or [True, 1.5, b"text"]), *[{"a": []}] * option.is_by_input]:
        with pytest.raises(InputError, match=f"`{name}` must be"):
            pathdistill.run(P53_TARGETS, **{name: value})


def test_the_other_arguments_are_checked_too():
    for arguments in ({"concepts": "no"}, {"reference": "reactome"}, {"progress": True}):
        with pytest.raises(InputError, match=f"`{min(arguments)}` must"):
            pathdistill.network_enrich(P53_TARGETS, **arguments)
    with pytest.raises(InputError, match="True or False"):
        pathdistill.load_reference(orthologs="false")
    with pytest.raises(TypeError, match="Did you mean max_size"):
        pathdistill.enrich(P53_TARGETS, maxsize=5)


def test_numpys_values_and_numbered_columns_will_do():
    given = {"whole": np.True_, "top": np.int64(7), "gene_column": 1}
    assert len(pathdistill.match_genes(passing(30, 10), **OWN, **given)) == 7


@pytest.mark.parametrize("name", ["enrich", "causes", "run"])
def test_one_warning_says_all_that_changes_the_result(reference, name):
    lists = {"a": [*P53_TARGETS, "NOTAGENE", "P21"], "b": P53_TARGETS}
    with pytest.warns(InputWarning) as caught:
        getattr(pathdistill, name)(lists, reference=reference)
    [warning] = [each for each in caught if each.category is InputWarning]
    assert "NOTAGENE" in str(warning.message) and "P21" in str(warning.message)
    assert warning.filename == __file__


def test_a_cut_table_warns_and_clean_input_does_not(reference):
    table = pd.DataFrame({"gene": P53_TARGETS, "padj": 0.001})
    with pytest.warns(InputWarning, match="cut down"):
        pathdistill.enrich({"a": table, "b": table}, reference=reference)
    with warnings.catch_warnings(action="error", category=InputWarning):
        pathdistill.enrich(["TP53", "MDM2", "7157"], reference=reference)
        pathdistill.match_genes(table, reference=reference)


def test_a_files_settings_are_recorded_without_its_folder_and_repeat(tmp_path):
    files = [tmp_path / name / "table.csv" for name in ("early", "late")]
    for file in files:
        file.parent.mkdir()
        passing(30, 10).to_csv(file, index=False)
    (gmt := tmp_path / "sets.gmt").write_bytes(samples.gmt(samples.SETS).data)
    result = pathdistill.run(files, gmt=gmt, ids="as-is", p_column={files[1]: "pvalue"})
    result.save(tmp_path / "out")
    text = (tmp_path / "out/run.json").read_text("utf-8")
    assert tmp_path.name not in text
    assert [each["chosen"]["p_column"] for each in json.loads(text)["tables"]] == ["padj", "pvalue"]
    for each in (result, pathdistill.repeat(tmp_path / "out")):
        assert each.genes.groupby("list").size().tolist() == [10, 30]


def test_sample_scores_are_those_of_a_run_on_the_matrix_alone():
    scores = pathdistill.sample_scores(samples.matrix(), **OWN, alpha=0.1)
    result = pathdistill.run(matrix=samples.matrix(), **OWN)
    assert scores.attrs.pop("notes")[-1] == "`alpha` has no effect on this analysis."
    pd.testing.assert_frame_equal(scores, result.sample_scores)
    assert scores.columns.tolist() == ["pathway_id", "name", *samples.matrix().columns]
    assert result.summary is None


@pytest.mark.parametrize("species", ["human", "mouse"])
def test_adding_a_collection_changes_no_other(species):
    def tested(sources):
        reference = pathdistill.load_reference(sources, species=species)
        assert not reference.sources_chosen  # which would put GO into the network test
        return {r.source for r in reference.load().releases if r.kind == "pathways"}

    usual = tested(None)
    assert tested("default") == usual
    assert tested("+go-mf") == tested("default,go-mf") == usual | {"go-mf"}
    assert tested(["-go-bp", "+pid"]) == usual - {"go-bp"} | {"pid"}
