import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

import pathdistill
from pathdistill import InputError
from pathdistill.analysis.experiment.settings import Settings
from pathdistill.cli.run import run
from pathdistill.inputs.query import ReadOptions
from pathdistill.options import OPTIONS, as_flags

PACKAGE = Path(pathdistill.__file__).parent


def test_every_option_is_read_by_one_part_and_has_a_flag():
    read = [each.name for part in (Settings, ReadOptions) for each in fields(part)]
    loaded = inspect.signature(pathdistill.load_reference).parameters
    assert {*read, *loaded, "contrast", "regulons"} - {"by_z", "pins"} == OPTIONS.keys()
    assert OPTIONS.keys() <= {parameter.name for parameter in run.params}


@pytest.mark.parametrize(
    ("options", "python", "terminal"),
    [
        ({"max_size": 0}, "`max_size` must be a whole number of at least 1", "--max-size must"),
        ({"alpha": 2}, "`alpha` must be a number above 0 and at most 1", "--alpha must"),
        ({"max_p": float("nan")}, "`max_p` must", "--max-p must"),
        ({"top": 1.5}, "`top` must be a whole number", "--top must"),
        ({"null": "x"}, "`null` must be one of degree, uniform", "--null must"),
        ({"min_size": 9, "max_size": 8}, "`min_size=9` is above", "--min-size 9 is above"),
    ],
)
def test_an_error_names_the_control_that_the_user_has(options, python, terminal):
    with pytest.raises(InputError, match=re.escape(python)) as error:
        pathdistill.enrich(["TP53"], **options)
    assert terminal in as_flags(str(error.value))


def test_flags_are_spelled_with_their_values_and_other_text_is_kept():
    text = 'Set `direction="both"` or `paper=True`; see `pathdistill data list` and `sizes`.'
    assert as_flags(text) == (
        "Set --direction both or --paper; see `pathdistill data list` and `sizes`."
    )


def test_the_library_names_no_flag_outside_a_whole_command():
    flags = re.compile("|".join(rf"{option.flag}\b" for option in OPTIONS.values()))
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name != "cli":
            outside_commands = re.sub(r"`(pathdistill|data) [^`]*`", "", path.read_text("utf-8"))
            assert not flags.search(outside_commands), path
