"""The entry point for a cluster's wheel task, which ignores what a function returns."""

from address_er.cli import main
from address_er.errors import AddressErError


def task() -> None:
    """Run the command in ``sys.argv`` on Spark, and raise an error unless it succeeds."""
    if code := main(engine="spark"):
        raise AddressErError(f"address-er failed with exit code {code}. The log says why.")
