"""Read people's labels, however they wrote them."""

import pyarrow as pa
import pyarrow.compute as pc

from address_er.errors import InputError

SAME = ("1", "1.0", "true", "t", "yes", "y", "match", "same")
DIFFERENT = ("0", "0.0", "false", "f", "no", "n", "different", "mismatch", "no match", "non-match")


def read_labels(labels: pa.Array | pa.ChunkedArray) -> pa.Array:
    """True for a match and False for a mismatch. A blank or any other value is refused."""
    if isinstance(labels, pa.ChunkedArray):
        labels = labels.combine_chunks()
    text = pc.utf8_lower(pc.utf8_trim_whitespace(labels.cast(pa.string()).fill_null("")))
    same = pc.is_in(text, pa.array(SAME))
    unknown = text.filter(pc.invert(pc.or_(same, pc.is_in(text, pa.array(DIFFERENT)))))
    if len(unknown):
        # A long value is likely an address in the wrong column, and addresses stay out of logs.
        shown = {
            repr(value) if len(value) < 10 else "a long text" for value in unknown[:50].tolist()
        }
        raise InputError(
            f"{len(unknown):,} labels cannot be read, such as {', '.join(sorted(shown)[:5])}. "
            "Write each as 1 or 0, true or false, yes or no, or match or different."
        )
    return same
