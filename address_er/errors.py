"""The errors that a caller may want to catch, each with the command line's exit code."""


class AddressErError(Exception):
    """Base of every error that this package raises on purpose."""

    exit_code = 1


class InputError(AddressErError):
    """The user's mistake. The message names the cause and the cure."""

    exit_code = 2
