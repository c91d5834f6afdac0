"""The one error and the one warning that users are expected to meet."""


class InputError(ValueError):
    """Something that the user must mend. The message names the cause and, if it can, the fix."""


class InputWarning(UserWarning):
    """Something about the input changes the result, such as entries that were not recognised."""


class Caution(str):
    """A note on something that changes the result. Python's users are warned of it."""

    __slots__ = ()
