"""`kg serve`."""

import os
import socket
from typing import Annotated

import typer

from kgservice.cli.options import Device, DeviceOption, NoGraph
from kgservice.errors import InputError

MIN_TOKEN_LENGTH = 16

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token in KG_TOKEN.")] = "127.0.0.1",
    no_graph: NoGraph = False,
    device: DeviceOption = Device.AUTO,
) -> None:
    """Serve the explorer, the HTTP API and ConceptNet's own API.

    Example: kg serve --port 8000
    """
    token = _token(host)
    with _listen(host, port) as listener:
        import uvicorn

        from kgservice.api.kg import KG
        from kgservice.methods.options import Options
        from kgservice.progress import notice, progress
        from kgservice.service.app import create_app

        kg = KG(graph=not no_graph, device=device)
        with progress("Loading the models", None):
            kg.engine.prepare(Options())
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        notice(f"The explorer is at {address}/ and the API's docs at {address}/docs. Ctrl-C stops it.")
        uvicorn.Server(uvicorn.Config(create_app(kg, token), log_level="warning")).run([listener])


def _token(host: str) -> str | None:
    from kgservice.service.guard import LOOPBACK

    token = os.environ.get("KG_TOKEN", "").strip()
    if (token or host not in LOOPBACK) and not (len(token) >= MIN_TOKEN_LENGTH and token.isascii()):
        cause = "KG_TOKEN is unfit" if token else f"Others could reach {host}, so it needs a token"
        raise InputError(
            f"{cause}. Set KG_TOKEN to {MIN_TOKEN_LENGTH} or more ASCII characters: `openssl rand -hex 16` makes some."
        )
    return token or None


def _listen(host: str, port: int) -> socket.socket:
    """First of all, so that a port in use is told at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it, and else wait 40 ms.
    return listener
