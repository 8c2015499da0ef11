"""The page that gives the addresses of the feeds, the API and the metrics."""

from flask import Blueprint, render_template

from listings.web.access import feed_token

routes = Blueprint("subscribe", __name__)


@routes.get("/subscribe")
def addresses() -> str:
    return render_template("subscribe.html", token=feed_token())
