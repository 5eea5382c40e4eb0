"""The errors that a caller may want to catch, each with the command line's exit code."""


class AddressErError(Exception):
    """Base of every error that this package raises on purpose."""

    exit_code = 1


class InputError(AddressErError):
    """The user's mistake. The message names the cause and the cure."""

    exit_code = 2


class ConflictError(AddressErError):
    """Another run wrote the same result first. This one changed nothing that counts."""

    exit_code = 3

    def __str__(self) -> str:
        return (
            f"Another run wrote {self.args[0]} while this one was working, so this one stopped. "
            "The result is the other run's. Run again if your input is the newer."
        )


class DivergedError(AddressErError):
    """A training run's loss grew without bound, and it wrote no model."""
