import pytest

URL = "https://band.example/live/"


@pytest.mark.parametrize(
    "head", [f'<link rel="canonical" href="{URL}">', f'<meta property="og:url" content="{URL}">']
)
def test_a_saved_list_is_read_at_the_address_that_it_gives(project, head):
    body = '<h1>LIVE</h1><p>2030/9/1 <a href="a/">Harvest moon night</a></p>'
    (project.folder / "saved.html").write_text(f"<html><head>{head}</head><body>{body}")

    links = project.listings("read", "saved.html", "--kind", "event").json["items"]

    assert [link["url"] for link in links] == [f"{URL}a/"]
