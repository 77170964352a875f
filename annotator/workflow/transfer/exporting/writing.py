"""Write very many files, each whole or not at all."""

import contextlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import Draft
from annotator.formats.reading import load
from annotator.workflow.jobs import Report
from annotator.workflow.transfer.cores import in_batches
from annotator.workflow.transfer.exporting.exports import ExportOutcome
from annotator.workflow.transfer.exporting.formats.base import Rewrite

_FLUSHED_AT_ONCE = 8
"""A disk confirms several files about as quickly as one."""


class _Task(NamedTuple):
    photo: int
    name: str
    rewrite: Rewrite


class _Drafted(NamedTuple):
    task: _Task
    target: Path
    made_from: int
    """The hash of what the file held."""
    draft: Draft


@dataclass
class _Done:
    outcome: ExportOutcome = field(default_factory=ExportOutcome)
    troubled: set[int] = field(default_factory=set)
    """The photos of which a file could not be written."""

    @contextlib.contextmanager
    def noting_problems(self, photo: int, path: Path) -> Iterator[None]:
        try:
            yield
        except AnnotatorError as error:
            self.troubled.add(photo)
            self.outcome.problems.append(f"{path} was left alone. {error}")
            self.outcome.failed += isinstance(error.__cause__, OSError)
        except OSError as error:
            self.troubled.add(photo)
            self.outcome.problems.append(f"Cannot write {path}: {error.strerror or error}.")
            self.outcome.failed += 1


def write_all(
    root: Path, by_photo: Mapping[int, Mapping[str, Rewrite]], dry_run: bool, outcome: ExportOutcome, report: Report
) -> dict[int, int]:
    """Write the files, and add that to `outcome`. Returns how many each photo has, but for those with a problem."""
    tasks = [_Task(photo, name, rewrite) for photo in by_photo for name, rewrite in by_photo[photo].items()]
    troubled = set()
    for done in in_batches(partial(_write_batch, root, dry_run), tasks, report):
        troubled |= done.troubled
        outcome.written += done.outcome.written
        outcome.unchanged += done.outcome.unchanged
        outcome.problems += done.outcome.problems
        outcome.failed += done.outcome.failed
    return {photo: len(rewrites) for photo, rewrites in by_photo.items() if photo not in troubled}


def _write_batch(root: Path, dry_run: bool, tasks: list[_Task]) -> _Done:
    done = _Done()
    while tasks:
        with contextlib.ExitStack() as unfinished:
            waiting = [drafted for task in tasks if (drafted := _draft(root, task, dry_run, unfinished, done))]
            tasks = _finish(waiting, done)
    return done


def _draft(root: Path, task: _Task, dry_run: bool, unfinished: contextlib.ExitStack, done: _Done) -> _Drafted | None:
    """The file's next content, where there is any to write."""
    path = root / task.name
    with done.noting_problems(task.photo, path):
        old = _content(path)
        new = task.rewrite(old)
        if new is None or new == old:
            done.outcome.unchanged += 1
        elif dry_run:
            done.outcome.written.append(str(path))
        else:
            draft = Draft(path)
            unfinished.callback(draft.discard)
            draft.write(new)
            return _Drafted(task, path, hash(old), draft)
    return None


def _finish(waiting: list[_Drafted], done: _Done) -> list[_Task]:
    """Put drafts in their places. Returns the tasks to do again, since another program has changed their file."""
    with ThreadPoolExecutor(_FLUSHED_AT_ONCE) as threads:
        flushes = [threads.submit(each.draft.flush) for each in waiting]
    overtaken = []
    for (task, path, made_from, draft), flush in zip(waiting, flushes, strict=True):
        with done.noting_problems(task.photo, path):
            flush.result()
            if hash(_content(path)) == made_from:
                draft.finish()
                done.outcome.written.append(str(path))
            else:
                overtaken.append(task)
    return overtaken


def _content(path: Path) -> bytes | None:
    return load(path) if path.exists() else None
