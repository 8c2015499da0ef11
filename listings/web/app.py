"""The Flask application, put together, with its error responses."""

import logging
from collections.abc import Collection
from datetime import timedelta
from hashlib import sha256

from flask import Blueprint, Flask, json, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, ServiceUnavailable
from werkzeug.wrappers import Response
from xstatic.pkg import leaflet

from listings.config.settings import Config
from listings.store.database import (
    StoreError,
    consistent_view,
    disconnect,
    map_into_memory,
    open_project_database,
    reconnect,
)
from listings.store.privacy import signing_key
from listings.web import access, project, templating
from listings.web.views import api, events, feeds, home, jobs, listing, listings, market, metrics

logger = logging.getLogger(__name__)

_VIEWS = (home, listings, listing, market, events, jobs, feeds, metrics)
# The longest that browsers keep a cookie.
_COOKIE_LIFE = timedelta(days=400)
_STALE_FORM = "Nothing was changed: the form was not one of this browser's. Reload, and try again."


class _Application(Flask):
    def dispatch_request(self) -> ResponseReturnValue:
        """A page shows one state of the database, whatever a crawl commits meanwhile."""
        reconnect()
        project.follow_edits()
        if request.method == "POST":
            return super().dispatch_request()
        with consistent_view():
            return super().dispatch_request()


def create_app(config: Config, host_names: Collection[str] = ()) -> Flask:
    """`host_names` are those, beyond the usual ones, under which it may be asked."""
    open_project_database(config)
    map_into_memory()
    key = signing_key()
    # Each of the server's threads makes its own.
    disconnect()
    app = _Application(__package__)
    app.config.update(
        LISTINGS=config,
        SECRET_KEY=key,
        # Browsers share cookies among a host's ports, where another project may be served.
        SESSION_COOKIE_NAME=f"listings-{sha256(key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=_COOKIE_LIFE,
        # A tab may stay open for days.
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.jinja_options = {
        "extensions": ["jinja2.ext.do"],
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    # First, so that nothing else runs for a request that is refused.
    access.guard(app, host_names)
    CSRFProtect(app)
    app.register_error_handler(HTTPException, _error_response)
    app.register_error_handler(StoreError, _database_error_response)
    templating.install(app)
    for view in _VIEWS:
        app.register_blueprint(view.routes)
    app.register_blueprint(feeds.subscribe)
    api.install(app)
    app.register_blueprint(
        Blueprint("leaflet", __name__, leaflet.BASE_DIR, static_url_path="/static/leaflet")
    )
    return app


def _database_error_response(error: StoreError) -> Response:
    logger.error("The database failed on %s: %s", request.path, error)
    advice = (
        "is damaged. Stop the dashboard, and put a backup in its place with `listings restore FILE`"
        if "is damaged" in str(error)
        else "cannot be used just now. Try again shortly, or ask `listings status` for the reason"
    )
    return _error_response(ServiceUnavailable(f"The database {advice}."))


def _error_response(error: HTTPException) -> Response:
    """In the form that the caller reads: a page, JSON or plain text."""
    message = _STALE_FORM if isinstance(error, CSRFError) else error.description
    response = Response(status=error.code, headers=error.get_headers())
    if request.path.startswith("/api/"):
        response.mimetype, response.data = "application/json", json.dumps({"error": message})
    elif error.code != 401 and request.host and "text/html" in request.headers.get("Accept", ""):
        response.data = render_template("error.html", error=error, message=message)
    else:
        response.mimetype, response.data = "text/plain", f"{message}\n"
    return response
