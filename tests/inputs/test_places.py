import pytest

from pathdistill.inputs import places


def marked(text, found):
    for start, end in sorted((each for own in found.values() for each in own), reverse=True):
        text = f"{text[:start]}<{text[start:end]}>{text[end:]}"
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "c(\u2018<P21>\u2019, \u2018BAX\u2019)",
        "\u2022<P21>\nP21-ARC\nXP21\n{<P21>}",
        "<ERK  9>, ERK, <A /// B>",
    ],
)
def test_an_entry_of_a_list_is_never_part_of_another(expected):
    text, wanted = expected.replace("<", "").replace(">", ""), ["P21", "ERK 9", "A///B"]
    assert marked(text, places.in_list(text, wanted, ["P21-ARC", "XP21", "ERK"])) == expected


def test_in_a_table_only_the_gene_column_counts():
    expected = 'about,gene,n\n"P21, also","<P21>",12\nP21,<12>,12\nP21,BAX,12'
    text = expected.replace("<", "").replace(">", "")
    assert marked(text, places.in_table(text, ["P21", "12"], ",", 1)) == expected
