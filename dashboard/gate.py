"""Stands before Streamlit: keeps other web sites out, keeps our pages off the internet, and tells visitors apart."""

from __future__ import annotations

import re
import secrets
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg

from afford.dashboard.settings import Settings

COOKIE = "afford_visitor"
VISITOR = re.compile(r"[0-9a-f]{32}")
_YEAR = 365 * 24 * 3600
_OWN_FOLDER = bytes(Path(__file__).resolve().parent)
_SPARE_MEMORY = 500 << 20
_HEADERS = {
    # Streamlit loads a component's script from a blob, and its page has one line of script, with this hash.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' blob: 'sha256-THxz9J9+wf7rhwR2YkXJoSZ13UCmYyC+3lNDv2+8ugA='; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._names = {name.lower() for name in ("localhost", settings.host, *settings.allow_host)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)

        async def receive_discreetly() -> Message:
            """Streamlit would describe the Git repository that we are installed in."""
            while _asks_about_git(message := await receive()):
                pass
            return message

        async def send_safely(message: Message) -> None:
            if message.get("bytes"):  # Streamlit tells each visitor where its script is
                message["bytes"] = message["bytes"].replace(_OWN_FOLDER, b"_" * len(_OWN_FOLDER))
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("Set-Cookie", _cookie(request.cookies.get(COOKIE, "")))
            await send(message)

        if not (refusal := self._refusal(request)):
            await self._app(scope, receive_discreetly, send_safely)
        elif scope["type"] == "http":
            await PlainTextResponse(refusal, 403)(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    def _refusal(self, request: HTTPConnection) -> str:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_ours(host):
            return "The dashboard does not answer to this host name. Start it with --allow-host NAME."
        # Streamlit would let in any page on localhost, and would ask the internet for our address to judge the rest.
        if origin is not None and origin.partition("://")[2] != host:
            return "Other web sites may not use the dashboard."
        if request.scope.get("method") == "PUT":
            if not self._settings.build_on:
                return "Uploads are off."
            # Streamlit holds uploads in memory, and limits only the size of each.
            if psutil.virtual_memory().available < _SPARE_MEMORY:
                return "The machine is short of memory."
        return ""

    def _is_ours(self, host: str) -> bool:
        """Any site can point its own name at this machine, but it cannot be served from our bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ip_address(name) is not None
        except ValueError:
            return False


def _asks_about_git(message: Message) -> bool:
    return bool(BackMsg.FromString(message.get("bytes") or b"").HasField("load_git_info"))


def _cookie(current: str) -> str:
    visitor = current if VISITOR.fullmatch(current) else secrets.token_hex(16)
    return f"{COOKIE}={visitor}; Path=/; Max-Age={_YEAR}; HttpOnly; SameSite=Lax"
