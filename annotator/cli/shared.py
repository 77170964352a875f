"""Options that several commands take, and how they print."""

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

folder_argument = click.argument("folder", type=click.Path(path_type=Path))
project_option = click.option(
    "--project",
    "directory",
    type=click.Path(path_type=Path, file_okay=False),
    help="Where the labels are kept, if not in FOLDER/.annotator.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
features_option = click.option(
    "--features",
    multiple=True,
    metavar="F",
    help="dinov2 (the default), siglip, blobs or an .npz file. Several are joined.",
)


def show(result: Any, as_json: bool, text: str) -> None:
    click.echo(json.dumps(result, indent=2) if as_json else text)


def warn(message: str) -> None:
    click.echo(message, err=True)


@contextlib.contextmanager
def progress_bar(title: str, unit: str = "photo") -> Iterator[Callable[[int, int], None]]:
    """On stderr, with the time left. Work that ends within a second shows none."""
    from tqdm import tqdm

    with tqdm(desc=title, unit=unit, delay=1, mininterval=0.5, leave=False) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
