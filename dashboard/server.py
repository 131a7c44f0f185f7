"""Start the web server."""

from __future__ import annotations

import os
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from afford import AffordError
from afford.dashboard import shell
from afford.dashboard.builds import LARGEST_UPLOAD
from afford.dashboard.gate import Gate
from afford.dashboard.library import Library
from afford.dashboard.settings import Settings

_USUAL_PORT = 8501
# These outrank a config.toml or STREAMLIT_ variable left over from another app.
_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.level": "warning",
    "runner.postScriptGC": False,
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableStaticServing": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": LARGEST_UPLOAD >> 20,
    "theme.baseRadius": "0.5rem",
    "theme.showWidgetBorder": True,
    "theme.light.primaryColor": "#4f46b8",
    "theme.light.backgroundColor": "#faf9f6",
    "theme.light.secondaryBackgroundColor": "#ffffff",
    "theme.light.textColor": "#22232b",
    "theme.light.borderColor": "#dedbd3",
    "theme.dark.primaryColor": "#7b73e8",
    "theme.dark.backgroundColor": "#14151b",
    "theme.dark.secondaryBackgroundColor": "#1d1f28",
    "theme.dark.textColor": "#e9e8ee",
    "theme.dark.borderColor": "#343745",
}


def serve(settings: Settings, ready: Callable[[str], object]) -> None:
    """Runs until interrupted. `ready` is given the address."""
    with closing(_listen(settings.host, settings.port)) as listener:
        library = Library(settings)

        @asynccontextmanager
        async def lifespan(_: object) -> AsyncIterator[None]:
            host = "localhost" if settings.host in ("127.0.0.1", "0.0.0.0", "::") else settings.host
            ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
            yield

        def page() -> None:
            shell.show(library)

        load_config_options(_OPTIONS)
        app = Gate(st.App(page, lifespan=lifespan), settings)
        config = uvicorn.Config(app, log_level="warning", ws_per_message_deflate=False, timeout_graceful_shutdown=3)
        with closing(library.builds), suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, _USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError) as error:
        raise AffordError(
            f"Cannot listen on {host}, port {port or 0}. Try another --host or --port. ({error})"
        ) from error


def open_browser(url: str) -> None:
    # With no display, Python would start a text browser in our own terminal.
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        webbrowser.open(url)
