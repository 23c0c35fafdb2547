"""Each feature as another system uses it."""

from typing import Any

from benchmarks.site import Api, seconds_until


class Rest:
    name = "REST"

    def __init__(self, api: Api, collection: int) -> None:
        self._api, self._collection = api, collection
        self._work = 0
        self._report: Any = None

    def check(self, work: bytes) -> None:
        fields = {"collection": "Library", "file": ("work.docx", work)}
        self._work = self._api.call("POST", "submissions/", fields=fields)["id"]
        seconds_until(lambda: self._api.work(self._work)["status"] == "done")

    def open_report(self) -> None:
        self._report = self._api.work(self._work)["report"]

    def exclude_source(self) -> None:
        exclusion = {"source": self._report["reuse"]["sources"][0]["id"], "reason": "Set reading"}
        self._api.call("POST", f"submissions/{self._work}/exclusions/", json=exclusion)
        self.open_report()

    def download_pdf(self) -> bytes:
        return self._api.send("GET", f"submissions/{self._work}/report.pdf").data

    def import_sources(self, archive: bytes) -> None:
        job = self._api.call("POST", f"collections/{self._collection}/imports/", fields={"file": ("a.zip", archive)})
        seconds_until(lambda: not self._api.is_importing(job["id"]))

    def search(self, query: str) -> None:
        self._api.call("GET", f"collections/{self._collection}/search/", fields={"q": query})

    def upload_class(self, assignment: int, archive: bytes) -> None:
        self._api.call("POST", f"assignments/{assignment}/archive/", fields={"file": ("class.zip", archive)})

    def view_class(self, assignment: int) -> None:
        self._api.call("GET", f"assignments/{assignment}/results/", fields={"page_size": "500"})
