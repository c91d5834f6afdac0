"""The queue of analyses, and their results, which wait on disk so that memory stays level."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pathdistill.errors import InputError
from pathdistill.memo import Memo
from pathdistill.progress import Progress
from pathdistill.results.archive import read_archive
from pathdistill.results.tables import ResultTables
from pathdistill.web import models
from pathdistill.web.config import Config
from pathdistill.web.worker import Worker

_RESULTS_IN_MEMORY = 3

# Saves a result at the path, and gives the names of its tables and of its files.
Analyse = Callable[[Path, Progress], tuple[list[str], list[str]]]


class BusyError(Exception):
    """The server has as much work as it takes."""


@dataclass(eq=False)
class Job:
    path: Path
    size: int  # of the request; once finished, of the result
    work: Analyse | None  # None once it has started, or has been removed
    id: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    future: Future[None] = field(default_factory=Future)
    worker: Worker | None = None
    progress: models.Progress | None = None
    finished_at: float | None = None
    error: str | None = None
    tables: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    removed: bool = False

    def report(self, task: str, done: int, total: int) -> None:
        self.progress = models.Progress(task=task, done=done, total=total)


class Jobs:
    def __init__(self, folder: Path, config: Config) -> None:
        self._folder, self._config = folder, config
        self._pool = ThreadPoolExecutor(config.workers)  # each thread waits on one worker
        self._idle: list[Worker] = []
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()
        self._opened = Memo(_RESULTS_IN_MEMORY)

    def submit(self, work: Analyse, size: int) -> Job:
        with self._lock:
            sizes = [job.size for job in self._jobs.values() if job.finished_at is None]
            config = self._config
            if len(sizes) >= config.most_unfinished or sum(sizes) + size > config.held_bytes:
                raise BusyError(f"The queue is full ({len(sizes)} analyses). Try again shortly.")
            job = Job(self._folder / secrets.token_hex(), size, work)
            self._jobs[job.id] = job
            job.future = self._pool.submit(self._run, job)
        return job

    def prepare(self) -> None:
        """Start the first worker, so that an analysis that is on its way need not wait for it."""
        with self._lock:
            if not self._idle and all(job.finished_at for job in self._jobs.values()):
                self._idle.append(Worker())

    def find(self, job_id: str) -> Job | None:
        self.expire()
        return self._jobs.get(job_id)

    def result(self, job: Job) -> ResultTables:
        return self._opened.get(job.id, lambda: read_archive(job.path))

    def status(self, job: Job) -> models.Status:
        with self._lock:
            waiting = [j for j in self._jobs.values() if not (j.progress or j.finished_at)]
            ended = "failed" if job.error else "done"
            return models.Status(
                id=job.id,
                status=ended if job.finished_at else "running" if job.progress else "waiting",  # type: ignore[arg-type]
                ahead=waiting.index(job) if job in waiting else 0,
                progress=None if job.finished_at else job.progress,
                error=job.error,
                tables=job.tables,
                files=job.files,
            )

    def remove(self, job: Job) -> None:
        """Forget a job and its result. Running work stops at once."""
        with self._lock:
            job.removed, job.work = True, None
            self._jobs.pop(job.id, None)
            if job.worker:
                job.worker.stop()
            job.path.unlink(missing_ok=True)

    def expire(self) -> None:
        """Drop results past their time, and the oldest of too many."""
        config, stored = self._config, 0
        with self._lock:
            finished = [job for job in self._jobs.values() if job.finished_at]
            for newer, job in enumerate(sorted(finished, key=lambda job: -(job.finished_at or 0))):
                stored += job.size
                too_old = time.time() - (job.finished_at or 0) > config.result_seconds
                if too_old or newer >= config.most_results or stored > config.result_bytes:
                    self.remove(job)

    def close(self) -> None:
        with self._lock:
            for job in list(self._jobs.values()):
                self.remove(job)
            for worker in self._idle:
                worker.stop()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: Job) -> None:
        work, job.work, size = job.work, None, 0
        try:
            if work and (worker := self._assign_worker(job)):
                job.report("Analysing", 0, 0)
                job.tables, job.files = worker.run(partial(work, job.path), job.report)
                size = job.path.stat().st_size
        except InputError as error:
            job.error = str(error)
        except Exception:
            if not job.removed:
                logging.getLogger("uvicorn.error").exception("An analysis failed")
            job.error = "The analysis failed through a fault of the server. Its log says why."
        with self._lock:
            if job.worker:
                self._idle.append(job.worker)
            if job.removed:
                job.error = "The analysis was cancelled."
            job.worker, job.size, job.finished_at = None, size, time.time()
            if job.error:
                job.path.unlink(missing_ok=True)
        self.expire()

    def _assign_worker(self, job: Job) -> Worker | None:
        """The worker that was used last is the likeliest to have the reference loaded."""
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.is_alive]
            if not job.removed:
                job.worker = self._idle.pop() if self._idle else Worker()
            return job.worker
