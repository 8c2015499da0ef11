from dataclasses import replace

import pytest

from listings.demo.server import Reply
from listings.middlewares.robots import product_token
from tests.support.portal import redirect


def test_a_page_that_reloads_itself_with_a_long_header_is_read_once(project, portal):
    site = portal(size=2)
    refresh = f'<meta http-equiv="refresh" content="{{}}; url={site.url}"></head>'

    def with_habits(call, reply):
        seconds = 3 if site.layout.page_number(call) else 60
        body = reply.body.replace("</head>", refresh.format(seconds))
        return replace(reply, body=body, headers={"Content-Security-Policy": "x" * 40_000})

    assert "</head>" in site.results(1).body
    site.after = with_habits

    run = project.crawl("discovery")

    assert (run["new_listings"], run["requests"]) == (2, 4)
    assert not any("accept-language" in call.headers for call in site.server.calls)


def test_a_challenge_without_a_body_is_a_block(project, portal):
    portal().pages[1] = Reply(status=202, headers={"x-amzn-waf-action": "challenge"})

    assert "HTTP 202" in project.crawl("discovery", status="blocked")["message"]


def test_only_our_own_group_of_robots_txt_counts(project, portal):
    site = portal(size=2)
    others = "".join(f"User-agent: {name}\nDisallow: /\n" for name in ("monitor", "list", "Scrapy"))
    site.paths["/robots.txt"] = Reply(others)
    project.crawl("discovery")

    site.paths["/robots.txt"] = Reply("User-agent: Listings\nDisallow: /\n")
    project.crawl("discovery", status="blocked")


def test_a_refused_robots_txt_is_not_kept_and_a_looping_one_is_absent(project, portal):
    site = portal(size=2, requests_per_day=5000)
    site.paths["/robots.txt"] = Reply("Just a moment", status=403)
    project.crawl("discovery")
    assert project.sql("select url from robots_file") == []

    site.paths["/robots.txt"] = redirect("/robots.txt")
    project.crawl("discovery")


@pytest.mark.parametrize(
    "agent", ["FlatBot", "FlatBot/1.0 (monitor)", "Mozilla/5.0 (compatible; FlatBot/2; +http://x)"]
)
def test_the_product_token_of_a_users_own_agent(agent):
    assert product_token(agent) == "FlatBot"
