"""Text compressed with a sample of its site's adverts, so that even short values shrink.

Only SQLite holds such values, as bytes in a text column. They start with their sample's id.
"""

import zlib
from typing import Any

# As far back as deflate looks.
SAMPLE_BYTES = 2**15
_ID_BYTES = 4
_NO_HEADER = -zlib.MAX_WBITS

# An id is the sample's checksum, so it means the same in every database.
_samples: dict[int, bytes] = {}


def id_of(sample: str) -> int:
    return zlib.crc32(sample.encode())


def start_of_values(sample_id: int) -> bytes:
    return sample_id.to_bytes(_ID_BYTES)


class Packer:
    def __init__(self, sample: str) -> None:
        self._start = start_of_values(id_of(sample))
        self._primed = zlib.compressobj(wbits=_NO_HEADER, zdict=sample.encode())

    def pack(self, text: str) -> bytes:
        compressor = self._primed.copy()
        return self._start + compressor.compress(text.encode()) + compressor.flush()


def unpack(value: Any, database: Any) -> Any:
    """Anything but bytes is returned itself."""
    if not isinstance(value, bytes):
        return value
    sample_id = int.from_bytes(value[:_ID_BYTES])
    if sample_id not in _samples:
        found = database.execute_sql("SELECT text FROM text_sample WHERE id = ?", (sample_id,))
        _samples[sample_id] = found.fetchall()[0][0].encode()
    decompressor = zlib.decompressobj(_NO_HEADER, zdict=_samples[sample_id])
    return decompressor.decompress(value[_ID_BYTES:]).decode()
