"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import contextlib
import io
import logging
import sys
from collections.abc import Iterator
from typing import Any

import click

from annotator.cli import experiments, export, garbage, history, keywords, photos, predict, serve, transfer, wildcards
from annotator.errors import AnnotatorError


class _BadInput(click.ClickException):
    exit_code = 2


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except AnnotatorError as error:
        raise _BadInput(f"{error} {error.in_terminal}".strip()) from error
    except MemoryError as error:
        raise _BadInput("There is not enough memory for this. Close other programs, and try again.") from error
    except BrokenPipeError:
        raise  # click ends quietly on this one
    except OSError as error:
        raise _BadInput(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.") from error


class _Group(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # as on stderr: a console's encoding may lack a letter
        if sys.platform == "win32" and not arguments:
            options.setdefault("args", wildcards.expanded(sys.argv[1:]))
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_errors():
            return super().invoke(ctx)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="clm-annotator")
def main() -> None:
    """Put keywords on a photo collection by labelling the few photos that teach a model most."""
    logging.basicConfig(format="%(message)s")
    garbage.collect_less_often()


for _module in (serve, photos, transfer, export, predict, history, keywords, experiments):
    for _command in _module.COMMANDS:
        main.add_command(_command)
