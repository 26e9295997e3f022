"""One JSON object to a line, with all the belief's evidence."""

from collections.abc import Iterator

import msgspec

from kb import bulk
from kb.exports import records
from kb.models.beliefs import BeliefQuerySet

LINE_BREAKS = {each.encode(): rb"\u%04x" % ord(each) for each in "\x85\u2028\u2029"}
"""JSON allows these in a string, but some readers end a line at them."""


def write(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for explained in records.explained(beliefs):
        for batch in bulk.batches(explained):
            lines = encoder.encode_lines(batch)
            for character, escape in LINE_BREAKS.items():
                lines = lines.replace(character, escape)
            yield lines
