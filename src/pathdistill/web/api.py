"""The JSON API, which the app's page uses too."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response

from pathdistill.inputs.query import Upload
from pathdistill.outputs.report.packing import packed
from pathdistill.outputs.report.view_data import ViewData
from pathdistill.results.tables import ResultTables
from pathdistill.web import downloads, library, reading
from pathdistill.web.config import Config
from pathdistill.web.jobs import BusyError, Job, Jobs
from pathdistill.web.models import (
    UPLOAD_KEY,
    Analysis,
    Choices,
    Reading,
    Refusal,
    Status,
    UploadKey,
)
from pathdistill.web.scratch import Scratch
from pathdistill.web.uploads import Uploads

T = TypeVar("T")

router = APIRouter(prefix="/api", tags=["Analyses"], responses={"4XX": {"model": Refusal}})


class Services:
    """What lives as long as the server."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.scratch = Scratch()
        self.jobs = Jobs(self.scratch.path, config)
        self.uploads = Uploads(self.scratch.path, config)
        self._turns = CapacityLimiter(config.workers + 1)
        self._side_tasks = 0

    async def aside(self, work: Callable[[], T]) -> T:
        """Short work, which should not wait behind analyses."""
        if self._side_tasks >= self.config.most_side_tasks:
            raise BusyError("The server is busy. Try again shortly.")
        self._side_tasks += 1
        try:
            return await to_thread.run_sync(work, limiter=self._turns)
        finally:
            self._side_tasks -= 1

    def fill_files(self, analysis: Analysis) -> int:
        """Give the files that were sent ahead their content, and count its bytes."""
        size = 0
        for file in analysis.files():
            if file.upload:
                file.base64 = self.uploads.read(file.upload)
                size += len(file.base64)
                if size > self.config.request_bytes:
                    raise HTTPException(413, self.config.too_large)
        return size

    def chosen(self, job: Job, choices: Choices | None) -> ResultTables:
        return downloads.as_chosen(self.jobs.result(job), choices)

    def expire(self) -> None:
        self.jobs.expire()
        self.uploads.expire()

    def close(self) -> None:
        self.jobs.close()
        self.scratch.close()


async def _services(request: Request) -> Services:
    return request.state.services


Server = Annotated[Services, Depends(_services)]
Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for it to finish.")]


async def _job(analysis_id: str, server: Server) -> Job:
    if job := server.jobs.find(analysis_id):
        return job
    raise HTTPException(404, "There is no such analysis. Results are kept only for a while.")


AnyJob = Annotated[Job, Depends(_job)]


async def _done_job(job: AnyJob) -> Job:
    if job.error or not job.finished_at:
        raise HTTPException(409, job.error or "The analysis has not finished.")
    return job


DoneJob = Annotated[Job, Depends(_done_job)]


@router.get("/about")
async def what_is_installed(server: Server) -> dict[str, Any]:
    """Collections, networks, species, options, the example list and the largest request."""
    return await server.aside(library.about) | {"request_bytes": server.config.request_bytes}


@router.post("/genes")
async def read_genes(
    analysis: Analysis,
    server: Server,
    only_unmatched: Annotated[bool, Query(description="Give up to 500 unmatched entries.")] = False,
    only_changed: Annotated[bool, Query(description="Give those unmatched or translated.")] = False,
) -> Reading:
    """How the input would be read, with no analysis."""

    def read() -> Reading:
        server.jobs.prepare()
        server.fill_files(analysis)
        return reading.read(analysis, only_unmatched, only_changed)

    return await server.aside(read)


@router.post("/analyses", responses={202: {"model": Status, "description": "Not yet finished"}})
async def start_analysis(
    analysis: Analysis, server: Server, request: Request, response: Response, wait: Wait = 0
) -> Status:
    """Queue an analysis. With `wait`, the answer is 200 once it is done, or 422 if it fails."""
    size = int(request.headers["content-length"])
    size += await to_thread.run_sync(server.fill_files, analysis)
    job = server.jobs.submit(partial(library.analyse, analysis), size)
    status = await get_status(job, server, wait)
    if wait and status.error:
        server.jobs.remove(job)
        raise HTTPException(422, status.error)
    response.status_code = 200 if status.status == "done" else 202
    return status


@router.get("/analyses/{analysis_id}")
async def get_status(job: AnyJob, server: Server, wait: Wait = 0) -> Status:
    if wait:
        await asyncio.wait([asyncio.wrap_future(job.future)], timeout=wait)
    return server.jobs.status(job)


@router.delete("/analyses/{analysis_id}", status_code=204)
async def cancel_or_delete(job: AnyJob, server: Server) -> None:
    server.jobs.remove(job)


@router.get("/analyses/{analysis_id}/tables/{name}", response_model=list[dict[str, Any]])
async def get_table(name: str, job: DoneJob, server: Server) -> Response:
    """One of the status's `tables`, as a list of rows."""
    _require(name, job.tables)
    rows = await server.aside(lambda: downloads.json_rows(getattr(server.jobs.result(job), name)))
    return Response(rows, media_type="application/json")


@router.get("/analyses/{analysis_id}/files/{name:path}", response_class=Response)
async def download_file(name: str, job: DoneJob, server: Server) -> Response:
    """One of the status's `files`, as `pathdistill run` writes it."""
    return await download_file_as_chosen(name, job, server)


@router.post("/analyses/{analysis_id}/files/{name:path}", response_class=Response)
async def download_file_as_chosen(
    name: str, job: DoneJob, server: Server, choices: Choices | None = None
) -> Response:
    """The same, with another grouping or with names of your own."""
    _require(name, job.files)
    content = await server.aside(
        lambda: downloads.one_file(server.chosen(job, choices), name, server.scratch.path)
    )
    return _attachment(content, PurePosixPath(name).name)


@router.get("/analyses/{analysis_id}/zip", response_class=Response)
async def download_everything(job: DoneJob, server: Server) -> Response:
    return await download_everything_as_chosen(job, server)


@router.post("/analyses/{analysis_id}/zip", response_class=Response)
async def download_everything_as_chosen(
    job: DoneJob, server: Server, choices: Choices | None = None
) -> Response:
    content = await server.aside(
        lambda: downloads.zipped_folder(server.chosen(job, choices), server.scratch.path)
    )
    return _attachment(content, f"{downloads.FOLDER_NAME}.zip")


# The calls from here on are only for the app's page.
Key = Annotated[str, Path(pattern=UPLOAD_KEY)]


@router.get("/analyses/{analysis_id}/views/{number}", include_in_schema=False)
async def get_view_block(number: int, job: DoneJob, server: Server) -> Response:
    def block() -> bytes:
        data = ViewData(server.jobs.result(job))
        if number not in range(data.blocks):
            raise HTTPException(404, "The analysis has no such list.")
        return packed(data.block(number))

    return Response(await server.aside(block), media_type="application/gzip")


@router.put("/uploads/{key}", status_code=204, include_in_schema=False)
async def put_upload(key: Key, request: Request, server: Server) -> None:
    await server.aside(partial(server.uploads.put, key, await request.body()))


@router.get("/uploads/{key}", include_in_schema=False)
async def get_upload(key: Key, server: Server) -> Response:
    text = await server.aside(
        lambda: reading.editable_text(Upload("The file", server.uploads.read(key)))
    )
    return _attachment(text.encode(errors="replace"), "upload")


@router.post("/uploads", include_in_schema=False)
async def renew_uploads(keys: list[UploadKey], server: Server) -> list[str]:
    """Keep these files longer. The answer names those that the server lacks."""
    return await to_thread.run_sync(server.uploads.renew, keys)


def _require(name: str, names: list[str]) -> None:
    if name not in names:
        raise HTTPException(404, f"The analysis has only these: {', '.join(names)}.")


def _attachment(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
