"""`listings run`."""

import sys

import click

from listings.cli.settings import current_settings
from listings.cli.tables import print_table
from listings.crawl.plan import make_plan
from listings.crawl.process import crawl_in_turn
from listings.crawl.wording import describe_tally
from listings.items import JOBS
from listings.spiders.base import JobSpider, succeeded


@click.command()
@click.option("--source", metavar="ID", help="Only this source.")
@click.option("--force", is_flag=True, help="Read pages even if they are unchanged.")
def run(source: str | None, force: bool) -> None:
    """Run discovery, sweep and verification now."""
    settings = current_settings()
    plan = make_plan(settings, source)
    if not plan.targets:
        click.echo(f"Nothing to do: no source is enabled in {plan.config.sources}.", err=True)
        return
    crawlers = crawl_in_turn(settings, ((job, {"source": source, "force": force}) for job in JOBS))
    spiders = [crawler.spider for crawler in crawlers if isinstance(crawler.spider, JobSpider)]
    results = [result for spider in spiders for result in spider.runner.results]
    click.echo(err=True)
    print_table(
        ("Source", "Job", "Status", "Result"),
        (
            (job.source.id, job.name, status, describe_tally(job.tally))
            for job, status in sorted(results, key=lambda result: result[0].source.id)
        ),
        err=True,
    )
    sys.exit(0 if len(crawlers) == len(JOBS) and all(map(succeeded, crawlers)) else 1)
