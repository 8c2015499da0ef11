"""The README and docs/, and the examples in them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_CRON_TIMES = re.compile(r"^(?:[\d*/,-]+ ){5}")


def doc(name):
    return ROOT / "docs" / f"{name}.md"


def text(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return _BLOCK.sub("", text(page))


def section(page, heading):
    return re.search(rf"^(#+) {heading}\n(.*?)(?=^\1 |\Z)", text(page), re.S | re.M)[2]


def quoted(markdown):
    """What stands in backticks, outside the examples."""
    return re.findall(r"`([^`]+)`", _BLOCK.sub("", markdown))


def blocks(page):
    """The language and the text of each."""
    return _BLOCK.findall(text(page))


def examples(page, *languages):
    return [example for language, example in blocks(page) if language in languages]


def commands_in(script):
    """The words of each, without comments and a crontab's times."""
    for line in script.splitlines():
        for command in _CRON_TIMES.sub("", line).split(" && "):
            if words := shlex.split(command, comments=True):
                yield [words[0].removeprefix(".venv/bin/"), *words[1:]]


def commands(page):
    return [words for script in examples(page, "sh", "crontab") for words in commands_in(script)]


def without_redirection(words):
    return words[: next((i for i, word in enumerate(words) if word in (">", ">>")), len(words))]


def name_of(page):
    return page.stem
