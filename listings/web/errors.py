"""Errors in the form that the caller reads: a page, JSON or plain text."""

from flask import Flask, json, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

_STALE_FORM = "Nothing was changed: the form was not one of this browser's. Reload, and try again."


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _answer)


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
