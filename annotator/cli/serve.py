"""demo and open: the app in a browser."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator import plugins
from annotator.cli import garbage
from annotator.cli.photos import clear_excludes_option, exclude_option, open_for_indexing, operations_on
from annotator.cli.shared import features_option, folder_argument, json_option, project_option, show, warn
from annotator.locations import default_project, demo_project

if TYPE_CHECKING:
    from annotator.project import Project
    from annotator.ui.server.certificates import Certificate

_PEM_FILE = click.Path(dir_okay=False, path_type=Path)
port_option = click.option("--port", type=click.IntRange(1, 65535), default=8501, help="The port to listen on.")
no_browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")
preset_option = click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    help="paper is the 2004 paper throughout, and needs no download.",
)
strategy_option = click.option(
    "--strategy", help="Picks the rounds: a name as in simulate, FILE.py:NAME or MODULE:NAME."
)
model_option = click.option(
    "--model", help="Makes the suggestions: a name as in simulate, FILE.py:NAME or MODULE:NAME."
)


@click.command()
@project_option
@preset_option
@strategy_option
@model_option
@port_option
@no_browser_option
@json_option
def demo(directory: Path | None, **options: Any) -> None:
    """Open the app on the sample photos."""
    from annotator.workflow.live.demo import open_demo

    _run(lambda: open_demo(directory), directory or demo_project(), is_demo=True, **options)


@click.command("open")
@folder_argument
@project_option
@features_option
@exclude_option
@clear_excludes_option
@preset_option
@strategy_option
@model_option
@click.option("--share", is_flag=True, help="Serve other machines too, behind a link with a secret.")
@click.option("--host", help="With --share: the address to listen on, if not all of this machine's.")
@click.option("--certificate", type=_PEM_FILE, help="With --share: a PEM file for HTTPS, in place of a self-made one.")
@click.option("--key", type=_PEM_FILE, help="The certificate's private key, if that is in a file of its own.")
@port_option
@no_browser_option
@json_option
def open_folder(
    folder: Path,
    directory: Path | None,
    share: bool,
    host: str | None,
    certificate: Path | None,
    key: Path | None,
    **options: Any,
) -> None:
    """Open the app on a folder of photos, indexing what is new while you label."""
    from annotator.ui.server.certificates import Certificate

    if key and not certificate:
        raise click.UsageError("--key needs --certificate.")
    if (host or certificate) and not share:
        raise click.UsageError(
            f"{'--host' if host else '--certificate'} needs --share, which serves other machines too."
        )
    if certificate:
        options["certificate"] = Certificate.given(certificate, key or certificate)
    if share:
        options["shared_on"] = host or "0.0.0.0"
    _run(lambda: open_for_indexing(folder, directory), directory or default_project(folder), **options)


def _run(
    open_project: Callable[[], "Project"],
    directory: Path,
    *,
    port: int,
    no_browser: bool,
    as_json: bool,
    preset: str | None,
    strategy: str | None,
    model: str | None,
    features: tuple[str, ...] = (),
    exclude: tuple[str, ...] = (),
    clear_excludes: bool = False,
    is_demo: bool = False,
    shared_on: str | None = None,
    certificate: "Certificate | None" = None,
) -> None:
    """Serve a project until the user stops it. `shared_on` is the address at which other machines reach it.

    The project is opened only once the port is ours, so that a busy port changes nothing.
    """
    from annotator.features.kinds import resolved
    from annotator.project.settings import PRESETS
    from annotator.ui.server.serving import listen, serve
    from annotator.ui.server.single import AppLock
    from annotator.workflow.live.scheduling import start_indexing, start_learning
    from annotator.workflow.rounds.offering import change_settings
    from annotator.workflow.workspace import Workspace

    garbage.return_large_arrays()
    changes = dict(PRESETS.get(preset or "", {}))
    if features:
        changes["features"] = resolved(features)
    if strategy:
        plugins.add_strategy(strategy)
        changes["strategy"] = strategy
    if model:
        plugins.add_model(model)
        changes["model"] = model
    lock = AppLock(directory)

    def announce(links: dict[str, str]) -> None:
        lock.publish(links["address"])
        _announce(links, as_json)

    lock.take()
    with closing(lock), listen(shared_on or "127.0.0.1", port) as listener:
        project = open_project()
        lock.take()  # a new project had no directory to lock
        operations_on(project).remember_excludes(exclude, clear_excludes)
        change_settings(project, **changes)
        if preset:
            project.settings.update(is_set_up=True)
        if not is_demo:
            _announce_downloads(project.settings.read().features)
        workspace = Workspace(project, is_demo)
        start_learning(workspace)
        start_indexing(workspace)
        serve(workspace, listener, announce, browser=not no_browser, share=bool(shared_on), certificate=certificate)


def _announce_downloads(kinds: list[str]) -> None:
    from annotator.features.kinds import ENCODERS

    for kind, encoder in ENCODERS.items():
        if kind in kinds and not encoder.is_downloaded:
            warn(f"Indexing new photos downloads the encoder {encoder.title} ({encoder.download_megabytes} MB), once.")


def _announce(links: dict[str, str], as_json: bool) -> None:
    if "share" in links:
        where = f"Link for guests: {links['share']}\nYour own link, to keep to yourself: {links['address']}"
    else:
        where = f"Annotator is at {links['address']}"
    if "fingerprint" in links:
        where += (
            "\nThe certificate is self-made, so browsers warn of it. Accept it if its SHA-256 fingerprint is\n"
            + links["fingerprint"]
        )
    show(links, as_json, f"{where}\nPress Ctrl+C to stop it.")


COMMANDS = [demo, open_folder]
