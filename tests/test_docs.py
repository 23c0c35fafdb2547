import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("detectors/weights/*/*.md"))]


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        for title in re.findall(r"(?m)^#+ (.*)", page.read_text())
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_pinned_versions_are_ones_that_the_package_accepts():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = {Requirement(line).name: line.split("==")[1] for line in lines if "==" in line}
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        assert pinned[Requirement(line).name] in Requirement(line).specifier


@pytest.mark.models
def test_the_python_example_runs(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    for name in ("paper.pdf", "essay.docx"):  # The format is told by content, not by name.
        (tmp_path / name).write_bytes((ROOT / "plagcheck/courses/demo/sources/street-trees.txt").read_bytes())
    program = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{example}\nassert 'django' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert "'matched': 1.0" in done.stdout, done.stderr
    assert done.returncode == 0, done.stderr
