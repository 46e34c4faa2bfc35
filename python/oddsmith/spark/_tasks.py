"""What executors run. A task keeps nothing, so Spark may run it again, anywhere.

A block is some rows of one partition as an Arrow stream, which the JVM caches and hands back as
plain bytes. A reply is the library's answer for some partitions, or its refusal of their rows.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark import TaskContext

from .. import _core
from .._errors import DataError
from .._options import Settings

BLOCKS = "first_row long, block binary"
REPLIES = "part long, answer binary, refusal string"

BLOCK_BYTES = 32 << 20
FAN_IN = 16  # the most replies that one task, or the driver, merges
ROW_BITS = 40  # a row's number is its partition's, and then so many bits for its place in it


def _context() -> TaskContext:
    context = TaskContext.get()
    assert context is not None
    return context


def _runs(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Tables of about BLOCK_BYTES, from batches of any size."""
    run, size = [], 0
    for batch in batches:
        step = max(1, len(batch) * BLOCK_BYTES // max(batch.nbytes, 1))
        for first in range(0, len(batch), step):
            run.append(batch.slice(first, step))
            size += run[-1].nbytes
            if size >= BLOCK_BYTES:
                yield pa.Table.from_batches(run)
                run, size = [], 0
    if run:
        yield pa.Table.from_batches(run)


def _as_block(table: pa.Table) -> pa.Buffer:
    """One batch, so that numbers are read in place, with text as codes, to be hashed once."""
    columns = [column.combine_chunks() for column in table.columns]
    texts = (pa.string(), pa.large_string())
    columns = [column.dictionary_encode() if column.type in texts else column for column in columns]
    batch, sink = pa.record_batch(columns, table.column_names), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as stream:
        stream.write_batch(batch)
    return sink.getvalue()


def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    first_row = _context().partitionId() << ROW_BITS
    for table in _runs(batches):
        block = pa.array([memoryview(_as_block(table))], pa.binary())
        yield pa.record_batch({"first_row": [first_row], "block": block})
        first_row += len(table)


def _reply(part: int, answer: bytes | None = None, refusal: str | None = None) -> pa.RecordBatch:
    columns = [pa.array([part]), pa.array([answer], pa.binary()), pa.array([refusal], pa.string())]
    return pa.record_batch(columns, ["part", "answer", "refusal"])


def _answer_block(
    request: bytes, names: dict[str, str], settings: Settings, first_row: int, block: pa.Buffer
) -> bytes:
    table = pa.ipc.open_stream(block).read_all().select(list(names))
    stream = table.rename_columns(list(names.values())).__arrow_c_stream__()
    try:
        return _core.shard_answer(
            request, _core.data_from_arrow(stream, settings), first_row, settings
        )
    except DataError as error:
        partition, before = divmod(first_row, 1 << ROW_BITS)
        place = f"partition {partition}" + (f", after its first {before} rows" if before else "")
        raise DataError(f"{place}: {error}") from None


def answer(
    request: bytes, names: dict[str, str], reading: Settings, blocks: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Bad rows are a reply, not a failure: no retry would mend them."""
    context, total = _context(), b""
    settings = [*reading, ("threads", str(context.cpus()))]
    try:
        for batch in blocks:
            for first_row, block in zip(*batch.columns, strict=True):
                part = _answer_block(request, names, settings, first_row.as_py(), block.as_buffer())
                total = _core.shard_merge(total + part) if total else part
    except DataError as error:
        yield _reply(context.partitionId(), refusal=str(error))
    else:
        yield _reply(context.partitionId(), total)


def joined(replies: Sequence[Sequence[Any]]) -> bytes:
    for _, _, refusal in replies:
        if refusal:
            raise DataError(refusal)
    return b"".join(answer for _, answer, _ in replies)


def merge(group: pa.Table) -> pa.Table:
    replies = [tuple(reply.values()) for reply in group.sort_by("refusal").to_pylist()]
    try:
        answers = joined(replies)
    except DataError as error:
        return pa.table(_reply(replies[0][0], refusal=str(error)))
    return pa.table(_reply(replies[0][0], answers and _core.shard_merge(answers)))
