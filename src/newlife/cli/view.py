"""`newlife view`."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

import click

from newlife.cli.console import announce_compiling, say, warn
from newlife.cli.options import SectionedCommand, given, model_options


@click.command("view", cls=SectionedCommand)
@click.argument("source", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on 127.0.0.1 (default: any that is free).",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@model_options
def command(source: str | None, port: int, no_browser: bool, **options: Any) -> None:
    """Watch, draw and explore New Life or Life in the browser.

    SOURCE is a settings file, a pattern file, a saved universe, an apgcode, an example's name, or
    - for standard input. With none, it is New Life. Options override the source's settings.
    """
    from newlife.api.sources import load
    from newlife.viewer.server import Server
    from newlife.viewer.session import Session

    announce_compiling()
    universe = load(source, **given(options))
    named = source and source != "-" and "\n" not in source
    title = Path(source).name[:255] if source and named else universe.settings.title
    server = Server(Session(universe, title), port)
    say(server.address)
    warn("The viewer is at that address. Press Ctrl-C to stop it.")
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
