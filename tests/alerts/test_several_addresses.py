import pytest

from listings.alerts.dispatcher import channels_of
from listings.config.sources import SourcesFile
from listings.demo.server import Reply
from listings.errors import UserError

ONE, TWO = "json://one.example/hook", "form://two.example/token"


def services(tmp_path, to):
    path = tmp_path / "sources.yaml"
    path.write_text(f"alerts:\n  - to: {to}\n", encoding="utf-8")
    return [channel.name.partition("(")[2][:-1] for channel in channels_of(SourcesFile(path))]


@pytest.mark.parametrize(
    "to",
    [
        *(f"{ONE}{gap}{TWO}" for gap in (",", ", ", " ", ";", "、", "\n      ", "\n      - ")),
        f"|\n      {ONE}\n      {TWO}",
        f"{ONE}\n      ${{SECOND}}",
        "${BOTH}",
    ],
)
def test_each_address_is_a_channel(tmp_path, monkeypatch, to):
    monkeypatch.setenv("SECOND", TWO)
    monkeypatch.setenv("BOTH", f"{ONE}\n{TWO}")

    assert services(tmp_path, to) == ["JSON", "Form"]


def test_an_address_keeps_its_own_commas_and_links(tmp_path):
    mail = "mailto://me:a b@example.com?to=a@example.com,b@example.com"
    push = "ntfy://topic?tags=a,b&click=https://example.com/"

    assert services(tmp_path, f"{mail}, {push}") == ["E-Mail", "E-Mail", "ntfy"]


@pytest.mark.parametrize("rest", [TWO, ", form:/two.example/token", "\n      token"])
def test_what_cannot_be_told_apart_is_refused(tmp_path, rest):
    with pytest.raises(UserError, match=r"line 2: .*(two addresses in one|several lines)"):
        services(tmp_path, ONE + rest)


@pytest.mark.both_databases
def test_each_address_in_a_variable_is_told_once_though_one_is_down(project, site, new_hook):
    down, up = new_hook(), new_hook()
    down.reply = lambda message: Reply(status=503)
    project.tell({"to": "${READERS}"})
    project.environment["READERS"] = f"{down.url},{up.url}"
    site.market.add()
    site.market.add()
    project.crawl("discovery")
    assert up.headings() == ["New", "New"]
    corrected = new_hook()
    project.environment["READERS"] = f"{up.url},{corrected.url}"

    assert project.listings("alerts", "send").code == 0
    assert (corrected.headings(), up.headings()) == (["New", "New"], [])
