"""The API as an integration calls it: in this process, or over HTTP."""

import json
from urllib.request import ProxyHandler, Request, build_opener

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from rest_framework.test import APIClient

from plagcheck.users.tokens import create_token


def as_file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


class Api:
    """Each call asserts its status, and returns the JSON or the bytes."""

    def __init__(self, user):
        self.client = APIClient(headers={"Authorization": f"Token {create_token(user, 'test')}"} if user else {})

    def call(self, method, path, status, fields):
        options = {} if method == "get" else {"format": "multipart" if "file" in fields else "json"}
        self.response = response = getattr(self.client, method)(f"/api/v1/{path}", fields, **options)
        content = response.getvalue()
        assert response.status_code == status, content
        return json.loads(content) if response.get("Content-Type") == "application/json" else content

    def get(self, path, expect=200, **fields):
        return self.call("get", path, expect, fields)

    def post(self, path, expect=201, **fields):
        return self.call("post", path, expect, fields)

    def patch(self, path, expect=200, **fields):
        return self.call("patch", path, expect, fields)

    def delete(self, path, expect=204):
        return self.call("delete", path, expect, {})


class Remote:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def download(self, path, body=None, content_type="application/json"):
        headers = {"Authorization": f"Token {self.token}", "Content-Type": content_type}
        with build_opener(ProxyHandler({})).open(Request(f"{self.url}/api/v1/{path}", body, headers)) as response:
            return response.read()

    def get(self, path):
        return json.loads(self.download(path))

    def post(self, path, **fields):
        return json.loads(self.download(path, json.dumps(fields).encode()))

    def upload(self, path, name, content):
        body = encode_multipart(BOUNDARY, {"file": as_file(name, content)})
        return json.loads(self.download(path, body, MULTIPART_CONTENT))
