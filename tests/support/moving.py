"""What people do to photo files, and to exports, behind the project's back."""

import contextlib
from unittest import mock

from annotator.files import Draft


def swap(first, second):
    aside = first.rename(first.with_name("aside"))
    second.rename(first)
    aside.rename(second)


def keywords_by_picture(project):
    """The yeses of each picture that has any, by its content."""
    ledger = project.history.ledger()
    found = {photo.content: set(ledger.keywords_of(photo.id)) for photo in project.catalogue.photos()}
    return {content: keywords for content, keywords in found.items() if keywords}


@contextlib.contextmanager
def stopped_after(files):
    """An export in this block gets a Ctrl-C when it has written so many files, and is about to write another."""
    allowed = iter(range(files))

    class Stopping(Draft):
        def finish(self):
            if next(allowed, None) is None:
                raise KeyboardInterrupt
            super().finish()

    with (
        mock.patch("annotator.workflow.transfer.exporting.writing.Draft", Stopping),
        contextlib.suppress(KeyboardInterrupt),
    ):
        yield
