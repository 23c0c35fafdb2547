"""The commands of docs/api.md, as they are printed there."""

import re
import subprocess
import time
from urllib.request import ProxyHandler, build_opener

import pytest

from plagcheck.api.sending import signature
from tests.site import ROOT, Site

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def blocks(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


@pytest.mark.worker
@pytest.mark.models
def test_the_walk_through(tmp_path):
    with Site(tmp_path / "home").start() as site:
        given = {"SITE": site.url, "TOKEN": site.token("lms", "instructor"), "no_proxy": "*"}
        command = ["bash", "-euo", "pipefail", "-c", blocks("sh")]
        done = subprocess.run(command, cwd=tmp_path, env=site.environment | given, capture_output=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        *printed, link = done.stdout.decode().replace(",0.0,", ",0,").splitlines()
        assert printed == [
            '"lms"',
            "1",
            '["verbatim","glaciers.txt"]',
            "1",
            "1",
            "true",
            '["First Student",0,"accepted"]',
        ]
        assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
        with build_opener(ProxyHandler({})).open(link) as page:
            assert b"Set reading" in page.read()


def test_the_receivers_check_accepts_our_signature_and_no_other():
    names, now = {}, str(int(time.time()))
    exec(blocks("python"), names)
    headers = {"X-Plagcheck-Timestamp": now, "X-Plagcheck-Signature": signature("secret", now, b"{}")}
    assert names["is_genuine"]("secret", headers, b"{}")
    assert not names["is_genuine"]("secret", headers, b"{ }")
