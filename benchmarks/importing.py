"""Times `add_sources` on the same articles as a folder, JSON Lines and a MediaWiki dump.

The prose is real. The dump's markup is made up: a box, a link in every 12 words and a reference in every 40.
"""

import argparse
import bz2
import json
import subprocess
import time
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.site import MANAGE, new_home
from training.corpus import rows

BOX = "{{Infobox place\n" + "".join(f"| field{n} = [[Value {n}]] {{{{convert|{n}|km}}}}\n" for n in range(20)) + "}}\n"
REFERENCE = (
    '<ref name="survey">{{cite web |url=https://example.org/survey |title=A survey of the field |publisher=[[Press]] '
    "|date=2019-05-01 |access-date=2020-01-01}}</ref>"
)
DUMP_HEAD = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n<siteinfo>\n<sitename>Wiki</sitename>\n'
    "<base>https://example.org/wiki/Main_Page</base>\n</siteinfo>\n"
)


def dump_page(number: int, text: str) -> str:
    words = text.split(" ")
    words[::12] = [f"[[Article|{word}]]" if word.isalpha() else word for word in words[::12]]
    words[39::40] = [word + REFERENCE for word in words[39::40]]
    return (
        f"<page>\n<title>Article {number}</title>\n<ns>0</ns>\n<id>{number}</id>\n<revision>\n"
        f"<timestamp>2020-01-01T00:00:00Z</timestamp>\n"
        f"<text>{escape(BOX + ' '.join(words))}</text>\n</revision>\n</page>\n"
    )


def measure(texts: list[str], home: Path) -> None:
    folder, lines, dump = home / "articles", home / "articles.jsonl", home / "dump.xml.bz2"
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text)
    lines.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    pages = "".join(dump_page(number, text) for number, text in enumerate(texts))
    dump.write_bytes(bz2.compress(f"{DUMP_HEAD}{pages}</mediawiki>\n".encode()))
    subprocess.run([*MANAGE, "migrate", "-v0"], check=True)
    words = sum(len(text.split()) for text in texts)
    print(f"{words:,} words\n| Input | Words a second |")
    for path in (folder, lines, dump):
        started = time.perf_counter()
        subprocess.run([*MANAGE, "add_sources", "-v0", path.name, str(path)], check=True)
        print(f"| {path.name} | {words / (time.perf_counter() - started):,.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    with new_home() as site:
        measure(
            [row["text"] for name in ("wikipedia_en", "acl_papers") for row in rows(data, f"reuse/pool_{name}")], site
        )
