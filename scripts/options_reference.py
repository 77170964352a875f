"""The options of every command as Markdown. `cog -r -I . docs/reference/options.md` puts it in its place."""

from collections.abc import Iterator

import click

from annotator.cli import main


def commands_of(group: click.Group = main, prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    """Each command that does something, with the words that call it."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def markdown() -> str:
    sections = []
    for name, command in commands_of():
        context = click.Context(command, info_name=f"annotator {name}", show_default=True, terminal_width=110)
        sections.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(sections)
