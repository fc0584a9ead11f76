"""The Hugging Face Hub and its CDN on loopback, as huggingface_hub's sources describe them."""

import contextlib
import json
import re
from urllib.parse import parse_qs, quote, unquote

from servers import MockServer

PAGE = 3
ADDRESS = re.compile(
    r"(?:/api)?(?:/(datasets|models|spaces|buckets))?/([^/]+/[^/]+)/(resolve|tree)(.*)"
)


def error(status, code):
    return status, {"X-Error-Code": code}, b""


class Hub(contextlib.ExitStack):
    """Serves `root`/TYPE/OWNER/NAME/REVISION/PATH. A bucket's files lie under the revision main.

    Files whose names end in .csv are served by the hub itself, as those outside LFS are. The
    others lie on the CDN, whose addresses last until `signature` changes.
    """

    def __init__(self, root):
        super().__init__()
        self.root, self.signs_ranges, self.signature, self.token = root, True, 0, None
        self.refused = 0
        self.server, self.cdn = (self.enter_context(MockServer(root)) for _ in range(2))
        self.server.intercept, self.cdn.intercept = self.answer, self.check_signature

    def answer(self, request):
        path, _, query = request.path.partition("?")
        if self.token and request.headers["Authorization"] != f"Bearer {self.token}":
            return error(401, "RepoNotFound")
        if query == "served":
            return None
        kind, name, verb, rest = ADDRESS.fullmatch(path).groups()
        revision, _, inside = ("main" + rest if kind == "buckets" else rest[1:]).partition("/")
        repository = self.root / (kind or "models") / name
        if not repository.exists():
            return error(401, "RepoNotFound")
        if not (top := repository / revision).exists():
            return error(404, "RevisionNotFound")
        entry = top / unquote(inside)
        if not (entry.is_file() if verb == "resolve" else entry.exists()):
            return error(404, "EntryNotFound")
        if verb == "tree":
            return self.page(path, parse_qs(query), top, entry)
        stored = "/" + quote(str(entry.relative_to(self.root)))
        if entry.suffix == ".csv":
            return 307, {"Location": f"{stored}?served"}, b""
        bound = request.headers.get("Range", "") if self.signs_ranges else ""
        return 302, {"Location": f"{self.cdn.url}{stored}?{self.signature}:{bound}"}, b""

    def page(self, path, query, top, folder):
        recursive, start = query["recursive"][0].lower(), int(query.get("cursor", [0])[0])
        found = sorted(folder.glob("**/*" if recursive == "true" else "*"))
        entries = [
            {
                "type": "file" if entry.is_file() else "directory",
                "path": str(entry.relative_to(top)),
                "size": entry.stat().st_size,
                "oid": "0" * 40,
            }
            for entry in ([folder] if folder.is_file() else found)
        ]
        link = f'<{self.server.url}{path}?recursive={recursive}&cursor={start + PAGE}>; rel="next"'
        headers = {"Link": link} if start + PAGE < len(entries) else {}
        return 200, headers, json.dumps(entries[start : start + PAGE]).encode()

    def check_signature(self, request):
        signed = request.path.partition("?")[2]
        if signed in (f"{self.signature}:", f"{self.signature}:{request.headers['Range']}"):
            return None
        self.refused += 1
        return 403, {}, b""

    def bytes_asked_for(self):
        ranges = (request.headers["Range"][6:].split("-") for request in self.cdn.requests)
        return sum(int(last) + 1 - int(first) for first, last in ranges)

    def forget(self):
        self.server.requests.clear()
        self.cdn.requests.clear()
