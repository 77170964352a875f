"""Share the work on very many files among the cores."""

import warnings
from collections.abc import Callable, Iterator
from typing import TypeVar

from annotator.workflow.jobs import Report

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH = 100
_WORTH_PROCESSES = 4000
_MOST_PROCESSES = 4
"""Each takes some 150 MB, and with this many the rest of the job is what a person waits for."""


def in_batches(work: Callable[[list[Item]], Result], items: list[Item], report: Report) -> Iterator[Result]:
    """The result for each batch of the items, in their order. The work, items and results must be picklable."""
    from joblib import Parallel, cpu_count, delayed

    starts = range(0, len(items), _BATCH)
    processes = min(cpu_count(), _MOST_PROCESSES) if len(items) >= _WORTH_PROCESSES else 1
    report(0, len(items))
    parallel = Parallel(n_jobs=processes, return_as="generator", batch_size=1)
    results = parallel(delayed(work)(items[start : start + _BATCH]) for start in starts)
    try:
        for start, result in zip(starts, results, strict=True):
            yield result
            report(min(start + _BATCH, len(items)), len(items))
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on the tasks that an interruption drops
            results.close()
