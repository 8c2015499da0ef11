"""Errors in the form that the caller reads: a page, JSON or plain text."""

import logging

from flask import Flask, json, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, ServiceUnavailable
from werkzeug.wrappers import Response

from listings.store.database import StoreError

logger = logging.getLogger(__name__)

_STALE_FORM = "Nothing was changed: the form was not one of this browser's. Reload, and try again."


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _answer)
    app.register_error_handler(StoreError, _answer_without_database)


def _answer_without_database(error: StoreError) -> Response:
    logger.error("The database failed on %s: %s", request.path, error)
    return _answer(ServiceUnavailable("The database cannot be used just now. Try again shortly."))


def _answer(error: HTTPException) -> Response:
    message = _STALE_FORM if isinstance(error, CSRFError) else error.description
    response = Response(status=error.code, headers=error.get_headers())
    if request.path.startswith("/api/"):
        response.mimetype, response.data = "application/json", json.dumps({"error": message})
    elif error.code != 401 and request.host and "text/html" in request.headers.get("Accept", ""):
        response.data = render_template("error.html", error=error, message=message)
    else:
        response.mimetype, response.data = "text/plain", f"{message}\n"
    return response
