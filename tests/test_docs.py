"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.cli import companion

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"\n]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(sh|pycon)", p.read_text("utf-8"))], ids=name
)
def test_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Examples speak of `tables` as `companion lab` lays it out.
    shutil.copytree(ROOT / "tables", "tables")
    names = {}
    for language, title, text in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, name(page), str(page), 0)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed == 0
            names = test.globs
        elif language == "sh":
            for words in (shlex.split(line, comments=True) for line in text.splitlines()):
                if words[:1] == ["companion"] and words[1:2] not in ([], ["serve"], ["lab"], ["--lan"]):
                    run = companion(*words[1:])
                    assert run.code == 0, f"{shlex.join(words)}: {run.err}"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    for target in re.findall(r'(?:(?<!\\)\]\(|src=")(?!https?:)([^)"]+)', prose):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), target
