"""Writes the files beside it with PyArrow (25.0.1), a writer that shares no code with Ville's reader."""

import uuid
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def write(name, columns, **options):
    pq.write_table(pa.table(columns), Path(__file__).with_name(name + ".parquet"), store_schema=False, **options)


def then_null(value, kind):
    return pa.array([value, None], kind)


noon = datetime(2026, 3, 1, 12, 0, 0, 250000)
write("scalars", {
    "flag": then_null(True, pa.bool_()),
    "small": then_null(-7, pa.int8()),
    "unsigned": then_null(2**32 - 1, pa.uint32()),
    "huge": then_null(2**64 - 1, pa.uint64()),
    "half": then_null(-0.375, pa.float16()),
    "single": then_null(0.1, pa.float32()),
    "text": then_null("naïve", pa.string()),
    "unmarked": then_null(b"cat", pa.binary()),
    "bytes": then_null(b"\xff\xfe", pa.binary()),
    "uuid": then_null(uuid.UUID(int=17).bytes, pa.uuid()),
    "price": then_null(Decimal("-12.34"), pa.decimal128(9, 2)),
    "key": then_null(Decimal("12345678901234567890123"), pa.decimal128(30, 0)),
    "day": then_null(date(2026, 3, 1), pa.date32()),
    "millis": then_null(noon, pa.timestamp("ms", "UTC")),
    "micros": then_null(noon, pa.timestamp("us")),
    "nanos": then_null(1772366400_000000001, pa.timestamp("ns")),
    "nothing": pa.nulls(2),
    "__index_level_0__": [5, 9],
})
write("spark", {"time": then_null(noon, pa.timestamp("us")), "price": then_null(Decimal("0.85"), pa.decimal128(5, 2))},
      use_deprecated_int96_timestamps=True, store_decimal_as_integer=True)
write("nested", {
    "user": [{"age": 31, "home": {"city": "Oulu"}}, {"age": None, "home": None}, None],
    "features": [[0.5, None, 2.5], [], None],
    "grid": [[[1, 2], [3]], [[], None], None],
    "items": [[{"sku": "a"}], [None], None],
    "probability": pa.array([[(0, 0.25), (1, 0.75)], [], None], pa.map_(pa.int32(), pa.float64())),
})

samples = {"id": list(range(300)), "label": [["cat", "dog", None][i % 3] for i in range(300)]}
for codec in ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]:
    write(codec, samples, compression=codec, row_group_size=200, write_page_checksum=codec == "none")
write("delta", samples, compression="zstd", data_page_version="2.0", use_dictionary=False,
      column_encoding={"id": "DELTA_BINARY_PACKED", "label": "DELTA_BYTE_ARRAY"})
write("empty", {"id": pa.array([], pa.int64()), "label": pa.array([], pa.string())})

write("long-list", {"features": [[1], [1] * 1_000_001]}, compression="zstd")
deep = 1
for _ in range(65):
    deep = {"a": deep}
write("deep", {"a": [deep]})
write("unread", {"trace": [[1] * 1_000_001, [1]], "loss": [1, 2]}, compression="zstd")
vector = pa.struct(
    [("type", pa.int8()), ("size", pa.int32()), ("indices", pa.list_(pa.int32())), ("values", pa.list_(pa.float64()))]
)
write("vector", {"features": pa.array([(0, 3, [2], [0.5]), (1, None, None, [1, 2, 3])], vector)})
