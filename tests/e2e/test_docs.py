"""Follows each page of the manual, in a scratch folder that has jobs/ and analysis/.

A block whose first line is a comment that holds only a file name is saved under that name. Other
sh and python blocks are run, in order. Every yaml block must be a whole sweep. Anything that is not
to be run goes in a text or console block, but a console block of `fit` or `table` must be what
it prints, with or without the notes after the table.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT, saddlesweep

pytestmark = pytest.mark.heavy

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

HEART_SCALE = Path("/usr/share/doc/liblinear-tools/examples/heart_scale")

BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//|/\*) *([\w-]+\.\w+) *(?:\*/)?\n")
INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(page):
    for indent, language, text in BLOCK.findall(page.read_text()):
        yield language, re.sub(f"^{indent}", "", text, flags=re.MULTILINE)


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def run_block(language, text):
    path = os.pathsep.join([str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [*INTERPRETERS[language], text],
        env={**os.environ, "PATH": path, "PYTHONPATH": str(ROOT / "analysis"), "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, f"{text}\n{done.stderr}"
    return done.stdout


@each_page
def test_blocks_work(page):
    for folder in "jobs", "analysis":
        shutil.copytree(ROOT / folder, folder)
    if page.name == "tutorial.md":
        if not HEART_SCALE.exists():
            pytest.skip("needs Debian's liblinear-tools, in place of the download")
        shutil.copy(HEART_SCALE, ".")
    sweeps = set()
    for number, (language, text) in enumerate(blocks(page)):
        named = FILE_NAME.match(text)
        if named or language == "yaml":
            name = named[1] if named else f"block-{number}.yaml"
            Path(name).write_text(text)
            sweeps |= {name} if language == "yaml" else set()
        elif language in INTERPRETERS:
            run_block(language, text)
        elif text.startswith(("$ saddlesweep fit ", "$ saddlesweep table ")):
            line, shown = text.removeprefix("$ ").split("\n", 1)
            printed = run_block("sh", line)
            assert shown in (printed, printed.partition("\n\n")[0] + "\n"), printed
    # Only now, since a later block may make the data file or the plug-in that a sweep names.
    for name in sweeps:
        saddlesweep("check", name)


@each_page
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose)
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [(path, anchor) for path, anchor in targets
            if not path.exists() or anchor and anchor not in anchors(path)] == []
