"""Who is answered at all, and what a browser may do with the answer."""

import hmac
import socket
import time
from collections.abc import Collection
from ipaddress import ip_address

from flask import Flask, Response, current_app, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, TooManyRequests, Unauthorized

from listings.web.guesses import SECONDS_REMEMBERED, WrongGuesses
from listings.web.project import config

_HEADERS = {
    # Photos come from the portals, and Leaflet cancels a tile by pointing it at a data: address.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; form-action 'self';"
        " img-src 'self' http: https: data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def guard(app: Flask, host_names: Collection[str]) -> None:
    machine = socket.gethostname()
    names = {name.lower() for name in (*host_names, machine, f"{machine}.local")}
    guesses = WrongGuesses()

    @app.before_request
    def refuse_strangers() -> None:
        if not _is_our_host(request.host, names):
            raise BadRequest(
                "This server does not answer under that host name. To add it, set "
                "LISTINGS_PASSWORD and start `listings serve` with --allow-host NAME."
            )
        if request.path != "/healthz" and not _is_authorised(guesses):
            raise Unauthorized(
                "Sign in with any user name and the value of LISTINGS_PASSWORD.",
                www_authenticate=WWWAuthenticate(
                    "basic", {"realm": "listings", "charset": "UTF-8"}
                ),
            )

    @app.after_request
    def restrict_browser(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response


def feed_token() -> str | None:
    """Opens the feeds only. It tells nothing of the password, and changes with it."""
    password = config().password
    if password is None:
        return None
    key = current_app.config["SECRET_KEY"].encode()
    return hmac.new(key, _bytes(password.get_secret_value()), "sha256").hexdigest()[:32]


def _is_our_host(host: str, names: Collection[str]) -> bool:
    """Another site can point its own name at this machine, but cannot pose as an IP address."""
    name = (host[1:].partition("]") if host.startswith("[") else host.partition(":"))[0]
    name = name.lower().removesuffix(".")
    has_password = config().password is not None
    try:
        return ip_address(name).is_loopback or has_password
    except ValueError:
        return f".{name}".endswith(".localhost") or (has_password and name in names)


def _is_authorised(guesses: WrongGuesses) -> bool:
    password = config().password
    if password is None:
        return True
    if request.blueprint == "feeds" and _is_same(request.args.get("token"), feed_token()):
        return True
    given = request.authorization
    if given is None or given.type != "basic":
        return False
    client, now = request.remote_addr or "", time.monotonic()
    # The right password is refused too, or the guessing could simply go on.
    if guesses.are_too_many(client, now):
        raise TooManyRequests(
            "Too many wrong passwords. Try again in a minute.", retry_after=SECONDS_REMEMBERED
        )
    if _is_same(given.password, password.get_secret_value()):
        return True
    guesses.note(client, given.password, now)
    return False


def _is_same(given: str | None, expected: str | None) -> bool:
    if given is None or expected is None:
        return False
    return hmac.compare_digest(_bytes(given), _bytes(expected))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
