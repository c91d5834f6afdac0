import pandas as pd
import pytest

from pathdistill.errors import InputError
from pathdistill.inputs.query import Upload
from pathdistill.inputs.regulons import read_regulons

PAIRS = [("TP53", "MDM2", 1.0), ("TP53", "BIRC5", -1.0), ("MYC", "NPM1", 1.0)]


def pairs(text, name="regulons.txt"):
    found = read_regulons(Upload(name, text.encode()))
    return [tuple(row.values()) for row in found.pairs.to_pylist()], found.notes


@pytest.mark.parametrize(
    "text",
    [
        "source\ttarget\tweight\nTP53\tMDM2\t1\nTP53\tBIRC5\t-1\nMYC\tNPM1\t1\n",
        "TP53,MDM2,1\nTP53,BIRC5,-1\nMYC,NPM1,1\n",
        "a b c\nTP53 MDM2 1\nTP53 BIRC5 -1\nMYC NPM1 1\n",
        "Regulons\n\nTarget;TF;Weight\nMDM2;TP53;1,0\nBIRC5;TP53;-1,0\nNPM1;MYC;1,0\n",
        '"","tf","confidence","target","mor"\n"1","TP53","A","MDM2",1\n"2","TP53","A","BIRC5",-1\n'
        '"3","MYC","B","NPM1",1\n',
        "TP53\tMDM2\tActivation\t1;2\nTP53\tBIRC5\tRepression\t3\nMYC\tNPM1\tactivation\t4\n",
        "source,target,source_genesymbol,target_genesymbol,is_stimulation,is_inhibition\n"
        "P04637,Q00987,TP53,MDM2,True,False\nP04637,O15392,TP53,BIRC5,False,True\n"
        "P01106,P06748,MYC,NPM1,False,False\n",
    ],
    ids=["decoupler", "bare", "other words", "sheet", "DoRothEA", "TRRUST", "OmniPath"],
)
def test_each_layout_gives_the_same_pairs(text):
    assert pairs(text)[0] == PAIRS


def test_a_frame_is_read_like_a_file():
    frame = pd.DataFrame(PAIRS, [7, 3, 5], ["source", "target", "weight"])
    assert [tuple(row.values()) for row in read_regulons(frame).pairs.to_pylist()] == PAIRS


def test_missing_weights_and_gaps_are_named():
    found, notes = pairs("source,target\nTP53,MDM2\nTP53,\nMYC,NPM1\n")
    assert found == [PAIRS[0], PAIRS[2]]
    assert "no weights" in notes[0] and "1 row" in notes[1]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("TP53\nMDM2\n", "genes.txt", "holds no regulons"),
        ("source,weight\nTP53,1\nMYC,-1\n", "two.csv", "holds no regulons"),
        ("source,target,weight\n", "empty.csv", "holds no regulons"),
        ("TP53\tabout\tMDM2\tBAX\n", "sets.gmt", "go to `gmt`"),
        ("source,target,weight\nTP53,MDM2,high\n", "words.csv", "'high' in weight is no weight"),
        ("source,target,score\nTP53,MDM2,-3\n", "unnamed.csv", "numbers in score"),
    ],
)
def test_what_is_no_table_of_regulons_is_explained(text, name, cause):
    with pytest.raises(InputError, match=cause):
        pairs(text, name)


def test_a_header_of_other_words_shows_above_weights_written_as_floats():
    assert pairs("a,b,c\nTP53,MDM2,1.0\nTP53,BIRC5,-1.0\nMYC,NPM1,1.0\n")[0] == PAIRS
