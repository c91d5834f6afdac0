from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathdistill.errors import InputError
from pathdistill.inputs.accounting import entry_table
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.store import installed
from pathdistill.store.genes import GeneTable

SPELLINGS = {
    "TP53": [
        *["tp53", " TP53 ", "\xa0TP53", "'TP53'", "\u201cTP53\u201d", "<i>TP53</i>", "**TP53**"],
        *["7157", "7157.0", "7157,00", "7.157E+03", "NCBIGene:7157", "hsa:7157", "hgnc:11998"],
        *[
            "ENSG00000141510.17",
            "ENST00000269305.9",
            "ensg00000141510",
            "NM_000546.6",
            "P04637-2",
            "TP53.1",
        ],
        *["ENSG00000141510 TP53", "TP53_ENSG00000141510", "ENSG00000141510.5|TP53", "TP53 (7157)"],
        *["ENSG99999999999 TP53", "TP53///TP53", "TP53;NOTAGENE", "sp|P04637|P53_HUMAN", "TP53|12"],
        "Cellular tumor antigen p53 OS=Homo sapiens GN=TP53 PE=1 SV=4",
    ],
    "SEPTIN7": [
        *["SEPT7", "7-Sep", "07-Sep", "7-sept", "Sep-07", "Sep 7", "7. Sep", "7-Sep-24", "SEP07"],
        *["2024-09-07", "2024-09-07 00:00:00", "9/7/2024", "07.09.2024", "7/9/24", "45542"],
        *["September 7, 2024", "sept.-07", "9\u67087\u65e5"],
    ],
    "MARCHF5": ["5-Mar", "05. Mrz", "5-M\xe4r", "5-mars", "2021-03-05"],
    "SELENOF": ["15-Sep"],
    "DELEC1": ["1-Dec", "01-Dez"],
    "POU5F1": ["4-Oct", "4-Okt"],
    "C9orf72": ["C9ORF72"],
    "AURKA": ["STK6"],
    "KMT2A": ["MLL"],
    "ERBB2": ["HER2"],
    "HLA-A": ["HLA.A", "HLA\u2013A", "HLA_A"],
    "BCL2": ["BCL 2", "BCL-2", "Bcl-2"],
    "AKT1": ["P31749;P31751", "P31749-2;P31751;", "NP_005154.2;NP_001617.1"],
    "VEGFA": ["VEGF"],
    "IARS1": ["IARS"],
    "IFNG": ["IFN-\u03b3"],
}


@pytest.mark.parametrize(("gene", "entries"), SPELLINGS.items())
def test_spellings_of_one_gene(matcher, gene, entries):
    found = dict(zip(entries, (m.genes for m in matcher.match(entries, "human")), strict=True))
    assert found == dict.fromkeys(entries, (gene,))


@pytest.mark.parametrize(
    ("entry", "candidates"),
    [
        ("1-Mar", {"MARCHF1", "MTARC1"}),
        ("2024-03-02", {"MARCHF2", "MTARC2"}),
        ("3/9/2024", {"MARCHF9", "SEPTIN3"}),
        ("2007-09-01", {"SEPTIN1", "SEPTIN7"}),
        ("P21", {"CDKN1A", "TCEAL1"}),
        ("TP53///MDM2", {"TP53", "MDM2"}),
        ("7157///4193", {"TP53", "MDM2"}),
        ("HBA1;HBA2", {"HBA1", "HBA2"}),
        ("ERK", {"EPHB2", "MAPK1", "MAPK3"}),
        ("STAT", {"SOAT1", "STAT3"}),
        ("CHK", {"CHKA", "CHEK1"}),
        ("Akt", {"AKT1", "AKT2"}),
        ("AMPK", {"PRKAA1", "PRKAA2"}),
        ("HSP90", {"HSP90AA1", "HSP90B1"}),
    ],
)
def test_ambiguous_entries_are_not_guessed(matcher, entry, candidates):
    [match] = matcher.match([entry], "human")
    assert not match.genes
    assert candidates <= set(match.candidates)


@pytest.mark.parametrize(
    "entry",
    [
        *["7157.5", "1.00129E+08", "1053_at", "NA", "NaN", "'NA'", "#N/A", "NA;NA", "2024-06-07"],
        *["REV__P04637", "CON__P02768", "tumor protein p53", "CD4 T cells", "00012"],
        *["recA", "thrA", "polA", "glnS", "lamB", "Trp53", "Ngp", "unc-84"],
        *["XYZ 2", "Set 1", "2, 9", "2;99999999999", "NOTAGENE (7157)"],
    ],
)
def test_look_alikes_are_no_genes(matcher, entry):
    [match] = matcher.match([entry], "human")
    assert not match.genes and not match.candidates


def test_every_entry_is_accounted_for(read):
    query = read(["TP53", "TP53", "tp53", "7157", "MDM2", "P21", "NOTAGENE", "BAX"])
    table = pd.DataFrame(entry_table(query.lists[0], frozenset({"TP53", "MDM2"})))
    assert table["status"].tolist() == [
        *["matched", "duplicate", "duplicate", "duplicate", "matched"],
        *["ambiguous", "unknown", "outside_background"],
    ]
    assert table["matched_by"][3] == "ncbi"
    assert "CDKN1A" in table["candidates"][5]


def test_kinds_of_identifier_mix(read):
    [found] = read(["TP53", "ENSG00000135679", "1026", "P38398", "HGNC:795", "NOTAGENE"]).lists
    assert found.genes == {"TP53", "MDM2", "CDKN1A", "BRCA1", "ATM"}


@pytest.mark.parametrize(
    "genes",
    [
        "7157.0\n\n4193.0\n7157.5\n",
        [7157.0, None, 4193.0, 7157.5],
        [7157, np.nan, pd.NA, 4193, "?x"],
    ],
)
def test_floats_and_blanks(read, genes):
    [found] = read(genes).lists
    assert [match.genes for match in found.matches] == [("TP53",), ("MDM2",), ()]


def test_nothing_recognised_shows_samples_and_what_was_expected(read):
    with pytest.raises(InputError, match=r"foo1, bar2.*Expected human symbols \(TP53\)"):
        read(["foo1", "bar2"])


def test_matches_by_an_old_symbol_or_an_alias_are_counted(read):
    assert read(["TP53", "STK6", "HER2", "7157"]).notes == [
        "An old symbol or an alias matched 2 of 4 entries: HER2 as ERBB2, STK6 as AURKA."
    ]


@pytest.mark.parametrize("spelling", ["{}_s_at", "ILMN_{}", "A_23_P{}"])
def test_probe_ids_are_named(read, spelling):
    with pytest.raises(InputError, match="probe ids"):
        read(["TP53", *(spelling.format(200_000 + number) for number in range(30))])


def test_mostly_unknown_entries_are_noted_or_refused(read, symbols):
    unknown = [f"LOCUS_{number:08}" for number in range(50)]
    assert "Most entries, 50 of 70" in read(symbols[:20] + unknown).notes[0]
    with pytest.raises(InputError, match="Only 2 of 52 entries"):
        read(symbols[:2] + unknown)
    assert len(read(symbols[:2] + unknown, species="human").lists[0].genes) == 2


def test_as_is_folds_nothing(read):
    query = read(["tp53", "TP53", "7-Sep", "NA"], as_is=True)
    assert query.lists[0].genes == {"tp53", "TP53", "7-Sep"}
    assert query.background is None


@given(st.lists(st.text(max_size=30) | st.from_regex(r"[\d./-]{1,10}(E\+\d\d?)?", fullmatch=True)))
def test_any_text_gives_known_genes_or_none(matcher, entries):
    for match in matcher.match(entries, "human"):
        assert len(match.genes) <= 1
        assert all(matcher.genes.find(gene).kind == "symbol" for gene in match.genes)


def test_threads_and_a_full_memo_change_nothing(matcher, symbols, monkeypatch):
    entries = [symbol.lower() for symbol in symbols[:2000]]
    expected = matcher.match(entries, "human")
    monkeypatch.setattr("pathdistill.inputs.identifiers.matching._MEMO_ENTRIES", 50)
    fresh = Matcher(matcher.genes, None)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.match, [entries] * 4, ["human"] * 4)) == [expected] * 4


@pytest.mark.parametrize("name", ["genes", "mouse.genes"])
def test_matching_in_bulk_gives_what_reading_each_entry_gives(name):
    genes = GeneTable(installed.find(name))
    ensembl = genes.index("ensembl")
    ids = [*list(ensembl)[::100], *(key for key, rows in ensembl.items() if len(rows) > 1)]
    entries = [*ids, *(f"{each}.12" for each in ids), *list(genes.index("ncbi"))[::100]]
    entries += [*genes.symbols[::100], *ids[:3], "ENSG99999999999", "ENSA", "0", "43891", "\ud800"]
    matcher = Matcher(genes, None)
    expected = [matcher._read(entry, matcher.home) for entry in entries]
    assert any(match.candidates for match in expected)
    assert matcher.match(entries, matcher.home) == expected
