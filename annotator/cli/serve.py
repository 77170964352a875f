"""demo and open: the app in a browser."""

from pathlib import Path

import click

from annotator.cli.shared import features_option, folder_argument, json_option, project_option, show

port_option = click.option("--port", type=click.IntRange(1, 65535), default=8501, help="The port to listen on.")
no_browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")


@click.command()
@project_option
@port_option
@no_browser_option
@json_option
def demo(directory: Path | None, port: int, no_browser: bool, as_json: bool) -> None:
    """Open the app on the sample photos."""
    from annotator.ui.server import listen, serve
    from annotator.workflow.demo import open_demo

    listener = listen("127.0.0.1", port)
    workspace = open_demo(directory)
    workspace.start_indexing()
    serve(workspace, listener, lambda links: _announce(links, as_json), browser=not no_browser)


@click.command("open")
@folder_argument
@project_option
@features_option
@port_option
@no_browser_option
@json_option
def open_folder(
    folder: Path, directory: Path | None, features: tuple[str, ...], port: int, no_browser: bool, as_json: bool
) -> None:
    """Open the app on a folder of photos, indexing what is new while you label."""
    from annotator.cli.photos import open_for_indexing
    from annotator.features.kinds import resolved
    from annotator.ui.server import listen, serve
    from annotator.workflow.workspace import Workspace

    listener = listen("127.0.0.1", port)
    project = open_for_indexing(folder, directory)
    if features:
        project.settings.update(features=resolved(features))
    workspace = Workspace(project)
    workspace.start_indexing()
    serve(workspace, listener, lambda links: _announce(links, as_json), browser=not no_browser)


def _announce(links: dict[str, str], as_json: bool) -> None:
    show(links, as_json, f"Annotator is at {links['address']}\nPress Ctrl+C to stop it.")


COMMANDS = [demo, open_folder]
