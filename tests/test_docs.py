"""Runs the manual. A block marked file= or append= is saved, and each command of a console block must print its lines,
in which ... stands for anything."""
import os
import re

import pytest

from support import program

PAGES = [program.ROOT / "README.md", *sorted(program.ROOT.glob("docs/*.md"))]
STARTS_ITS_OWN_PROJECT = ("README.md", "tutorial.md", "programmer.md", "tech-artist.md", "designer.md",
                          "build-engineer.md")


def blocks_of(page):
    return re.findall(r"^```(.*?)\n(.*?)^```$", page.read_text(), re.M | re.S)


def run_console(block, folder, variables):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        if command.startswith("cd "):
            folder /= command[3:]
            continue
        done = program.execute("sh", "-c", f"{command} 2>&1", cwd=folder, env=variables)
        pattern = re.escape(expected).replace("\\.\\.\\.\\\n", "(?s:.*)").replace("\\.\\.\\.", ".*")
        assert re.fullmatch(pattern, done.stdout), f"{command}\n{done.stdout}"
        assert done.returncode == (1 if ": error: " in expected else 0)
    return folder


@pytest.mark.packaging
@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()],
                         ids=lambda page: page.name)
def test_the_examples_print_what_the_page_says(page, town, installed, tmp_path):
    examples = installed / "share/doc/precast/examples"
    variables = {"PATH": f"{installed}/bin:{os.environ['PATH']}", "EXAMPLES": str(examples),
                 "PKG_CONFIG_PATH": f"{installed}/lib/pkgconfig"}
    folder = tmp_path / "empty" if page.name in STARTS_ITS_OWN_PROJECT else town.root
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty/examples").symlink_to(examples)
    for label, block in blocks_of(page):
        saved = re.search(r"(file|append)=(\S+)", label)
        if saved:
            (folder / saved[2]).parent.mkdir(exist_ok=True)
            with open(folder / saved[2], "w" if saved[1] == "file" else "a") as file:
                file.write(block)
        elif label == "console":
            folder = run_console(block, folder, variables)


@pytest.mark.parametrize("page", [*PAGES, *sorted(program.ROOT.glob("examples/*/README.md"))],
                         ids=lambda page: str(page.relative_to(program.ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (path or page.name)).read_text("latin-1"), re.M)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-")
                                        for each in headings], (path, anchor)


def test_the_index_has_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text())) == {page.name for page in PAGES[1:]}


def test_every_diagnostic_has_its_severity_its_meaning_and_what_to_do():
    codes = re.findall(r'X\(\w+, (\w+), "([^"]+)"\)', (program.ROOT / "src/base/diag_codes.h").read_text())
    page = (program.ROOT / "docs/diagnostics.md").read_text()
    explained = re.findall(r"^\| `([^`]+)` \| (\w+) \| [^|]+\. \| [^|]+\. \|$", page, re.M)
    assert codes and sorted(explained) == sorted((code, severity.lower()) for severity, code in codes)


def test_every_command_is_in_the_manual():
    commands = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", program.run_text("--help").stdout, re.M)
    assert re.findall(r"^## ([a-z][a-z-]*)", (program.ROOT / "docs/commands.md").read_text(), re.M) == commands
