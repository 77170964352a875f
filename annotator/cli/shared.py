"""Options that several commands take, and how they print."""

import contextlib
import json
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click


class RegistryChoice(click.Choice[str]):
    """A choice among the names in a registry, which is given as "module:NAME".

    The module is imported only to parse a value or to show the help, so that `annotator --help` stays quick.
    """

    def __init__(self, registry: str, case_sensitive: bool = True) -> None:
        self._registry = registry
        self.case_sensitive = case_sensitive

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(pkgutil.resolve_name(self._registry))


class RegistryOption(click.Option):
    """An option whose help goes on to list a registry: `click.option(..., cls=RegistryOption, registry="module:NAME")`.

    `describe` gives the sentence for a member. Like RegistryChoice, it imports the module only when it must.
    """

    def __init__(
        self,
        *declarations: Any,
        registry: str,
        describe: Callable[[Any], str] = lambda member: member.description,
        **attributes: Any,
    ) -> None:
        super().__init__(*declarations, **attributes)
        self._registry = registry
        self._describe = describe
        self._introduction = self.help or ""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        members: Mapping[str, Any] = pkgutil.resolve_name(self._registry)
        sentences = [f"{name}: {self._describe(member)}" for name, member in members.items()]
        self.help = "\n\n".join([self._introduction, *sentences]).strip()
        return super().get_help_record(ctx)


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
    cls=RegistryOption,
    registry="annotator.features.kinds:ENCODERS",
    describe=lambda encoder: encoder.summary,
    help="An .npz file or one of these encoders (dinov2 is the default). Several are joined.",
)


def show(result: Any, as_json: bool, text: str | bytes) -> None:
    """Print a command's result on stdout, as JSON or as text. Bytes keep their encoding and line ends on Windows."""
    click.echo(json.dumps(result, indent=2) if as_json else text)


def warn(message: str) -> None:
    click.echo(message, err=True)


@contextlib.contextmanager
def progress_bar(title: str, unit: str = "photo") -> Iterator[Callable[[int, int], None]]:
    """A function that draws progress on stderr, with the time left. Work that ends within a second shows none."""
    from tqdm import tqdm

    with tqdm(desc=title, unit=unit, delay=1, mininterval=0.5, leave=False) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
