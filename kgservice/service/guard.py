"""Who may call the service, and how many at once."""

import secrets
from collections import Counter
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_WAITING = 64  # In each lane, so that a queue for the large models leaves the look-ups and the monitoring free.
LANES = dict.fromkeys(("/connect", "/enrich", "/documents", "/answer"), "models")
LANES |= dict.fromkeys(("/health", "/metrics"), "monitoring")
LOOPBACK = ("localhost", "127.0.0.1", "::1")

PAGES = ("/", "/docs", "/openapi.json", "/docs/oauth2-redirect")  # They hold no data, and need no token.
FILES = ("/explorer/", "/static-offline-docs/")
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        self._waiting: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Swagger's page starts from a script of its own.
                policy = POLICY + "; script-src 'self' 'unsafe-inline'" * (scope["path"] == "/docs")
                own = {"content-security-policy": policy, "x-content-type-options": "nosniff"}
                MutableHeaders(scope=message).update(own | {"cross-origin-resource-policy": "same-origin"})
            await send(message)

        lane = LANES.get(scope["path"], "look-ups")
        if refused := self._unwelcome(scope["path"], Headers(scope=scope)) or self._too_many(lane):
            return await refused(scope, receive, with_headers)
        self._waiting[lane] += 1
        try:
            return await self._app(scope, receive, with_headers)
        finally:
            self._waiting[lane] -= 1

    def _unwelcome(self, path: str, headers: Headers) -> JSONResponse | None:
        host, is_public = headers.get("host", ""), path in PAGES or path.startswith(FILES)
        # A site can make its own name resolve to this machine, but cannot send the token.
        if not self._token and _host_name(host) not in LOOPBACK:
            return refusal(403, "Call this service as localhost or 127.0.0.1. Any other name needs KG_TOKEN.")
        is_foreign = headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}")
        # An image or a script of another site is fetched without an Origin.
        if is_foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_public):
            return refusal(403, "Pages of other sites may not call this service.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (is_public or (scheme.lower() == "bearer" and _same(given, self._token))):
            return refusal(401, "Send the header `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})
        return None

    def _too_many(self, lane: str) -> JSONResponse | None:
        if self._waiting[lane] < MAX_WAITING:
            return None
        return refusal(429, f"{MAX_WAITING} requests are waiting already. Try again shortly.", {"Retry-After": "1"})


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(), token.encode())
