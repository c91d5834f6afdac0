"""Works through the chunks of a batch: here, in local processes, or on other machines."""

import gc
import json
import os
import pickle
import signal
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.analysis.run.private_paths import without_folders
from pathdistill.analysis.run.runner import run_analyses
from pathdistill.batch.folder import PARTS, PROBLEMS
from pathdistill.inputs.query import GeneList
from pathdistill.memo import Memo

_CHUNKS_IN_FLIGHT = 16  # with an executor; more if `jobs` says that it has more workers
_JOBS = Memo(1)


class Chunk(NamedTuple):
    lists: dict[str, GeneList]
    whole_tables: dict[str, WholeTable]


class Job(NamedTuple):
    context: Context
    tables: list[str]

    def work(self, chunk: Chunk) -> dict[str, bytes]:
        """A Parquet file for each table that has rows, and last of all one of the problems."""
        outcomes = run_analyses(self.context, self.tables, *chunk)
        tables = {name: outcomes.table(name, True) for name in self.tables}
        problems = {
            name: without_folders(why)
            for each in reversed(self.tables)
            for name, why in outcomes.problems[each].items()
        }
        files = {name: _parquet(table) for name, table in tables.items() if table is not None}
        columns = {"list": pa.array(problems, TEXT), "problem": pa.array(problems.values(), TEXT)}
        sizes = json.dumps({name: len(content) for name, content in files.items()})
        return files | {PROBLEMS: _parquet(pa.table(columns, metadata={PARTS: sizes}))}


def finished_chunks(
    job: Job, chunks: Mapping[int, Chunk], jobs: int, executor: Executor | None
) -> Iterator[tuple[int, dict[str, bytes]]]:
    """Each chunk's files as it finishes. Few are under way at once, which bounds the memory."""
    jobs = min(jobs, len(chunks))
    if executor is None and jobs <= 1:
        yield from ((number, job.work(chunk)) for number, chunk in chunks.items())
        return
    with ExitStack() as stack:
        works_too = executor is None  # this process is one of the local jobs
        jobs -= works_too
        most = max(2 * jobs, _CHUNKS_IN_FLIGHT if executor else 0)
        if executor is None:
            # Unlike the standard pool, loky's needs no `__main__` guard in the user's script.
            from loky import ProcessPoolExecutor

            pool = ProcessPoolExecutor(jobs, timeout=30, initializer=_serve, initargs=[os.getpid()])
            executor = stack.enter_context(pool)
        # Executors send everything as pickles, to this run's own workers. None is ever stored.
        key, packed = uuid.uuid4().hex, pickle.dumps(job)
        # The job is large, so it goes only with the first chunks, and to a worker that lacks it.
        waiting = [(number, at < jobs) for at, number in enumerate(chunks)][::-1]
        running: dict[Future[dict[str, bytes] | None], int] = {}
        stack.callback(lambda: [future.cancel() for future in running])
        while waiting or running:
            while waiting and len(running) < most:
                number, with_job = waiting.pop()
                sent = key, packed if with_job else None, chunks[number]
                running[executor.submit(_work_remotely, *sent)] = number
            if busy := works_too and bool(waiting):
                number = waiting.pop(0)[0]
                yield number, job.work(chunks[number])
            for future in wait(running, 0 if busy else None, FIRST_COMPLETED).done:
                number, files = running.pop(future), future.result()
                if files is None:
                    waiting.append((number, True))
                else:
                    yield number, files


def _serve(parent: int) -> None:
    """A local worker leaves interrupts to its parent, and ends as soon as that has gone."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.freeze()  # loky collects garbage every second
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere an orphan keeps its parent's number, and ends when idle
        threading.Thread(target=end_with_parent, daemon=True).start()


def _work_remotely(key: str, packed: bytes | None, chunk: Chunk) -> dict[str, bytes] | None:
    """A worker keeps the job, so that what it prepares serves all its chunks."""
    kept: list[Job] = _JOBS.get(key, list)
    if packed and not kept:
        kept.append(pickle.loads(packed))
    return kept[0].work(chunk) if kept else None


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_statistics=["list"])
    return sink.getvalue().to_pybytes()
