"""Run calls on a Dask cluster whose workers see the same folder. The results come back here, to be stored."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from annotator.errors import AnnotatorError

Result = TypeVar("Result")
_CALLS_PER_TASK = 8
_TASKS_PER_THREAD = 4
_PATIENCE_SECONDS = 10


def on_cluster(scheduler: str, folder: Path, calls: Iterable[Callable[[], Result]]) -> Generator[Result, None, None]:
    """The calls' results, in any order. Dask gives a lost worker's tasks to the others."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise AnnotatorError('A cluster needs an extra: run pip install ".[dask]" in the checkout.') from error
    try:
        client = Client(scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AnnotatorError(
            f"No Dask scheduler answers at {scheduler}. Check the address, and that it runs."
        ) from error
    with client:
        _check_workers(client, folder)
        waiting = iter(calls)
        running = as_completed(loop=client.loop)

        def submit() -> None:
            if task := list(islice(waiting, _CALLS_PER_TASK)):
                running.add(client.submit(_run_all, task, pure=False))

        for _ in range(_TASKS_PER_THREAD * sum(client.nthreads().values())):
            submit()
        try:
            for finished in running:
                submit()
                yield from finished.result()
        except (KilledWorker, CancelledError) as error:
            raise AnnotatorError(
                f"The cluster at {scheduler} has lost its scheduler, or several workers on the same photos. "
                "What was indexed is kept: run the command again to go on."
            ) from error


def _check_workers(client: Any, folder: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
        blind = [worker for worker, sees in client.run(folder.is_dir).items() if not sees]
    except OSError as error:
        raise AnnotatorError("The Dask scheduler has no worker that answers. Start one with `dask worker`.") from error
    if blind:
        raise AnnotatorError(f"The worker {blind[0]} cannot see {folder}. Mount the photos there, at the same path.")


def _run_all(calls: list[Callable[[], Result]]) -> list[Result]:
    return [call() for call in calls]
