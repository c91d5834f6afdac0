"""Runs the examples on a page of the manual."""

import re
import shlex

from pathdistill.cli.main import cli


def follow(page, languages=("sh", "python")):
    """In order. Returns the variables that they leave."""
    variables = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(code, variables)
        elif language in languages:
            for line in code.splitlines():
                cli(shlex.split(line, comments=True)[1:], standalone_mode=False)
    return variables
