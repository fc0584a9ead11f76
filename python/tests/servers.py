"""Servers on loopback. FRAMEFEED_SERVERS is the conda environment with nginx and SeaweedFS."""

import contextlib
import hashlib
import hmac
import http.server
import json
import os
import re
import socket
import struct
import subprocess
import sys
import threading
import time
import types
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

ONLY_LOOPBACK = [name for _, name in socket.if_nameindex()] == ["lo"]
isolated = pytest.mark.skipif(not ONLY_LOOPBACK, reason="run it through tests/loopback_only")

KEY, SECRET = "TESTKEY", "not+a/real:secret"


def require_servers():
    if not (ONLY_LOOPBACK and "FRAMEFEED_SERVERS" in os.environ):
        pytest.skip("it needs FRAMEFEED_SERVERS and tests/loopback_only")


def program(path):
    return Path(os.environ["FRAMEFEED_SERVERS"], path)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def running(command, probe, log):
    """Until `probe` no longer raises, the server is still starting."""
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while True:
                with contextlib.suppress(OSError):
                    probe()
                    break
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield
        finally:
            server.kill()


def make_certificate(folder, name="IP:127.0.0.1"):
    """Writes certificate.pem and key.pem."""
    options = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName={name}"
    files = ["-keyout", folder / "key.pem", "-out", folder / "certificate.pem"]
    subprocess.run(
        [program("bin/openssl"), *options.split(), *files], check=True, capture_output=True
    )


def signature(request, key, scope, signed_headers):
    """A request's signature by the specification of Version 4. KEY's secret is 'secret of KEY'."""
    path, _, query = request.path.partition("?")
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in signed_headers.split(";"))
    canonical = [
        "GET",
        path,
        query,
        headers,
        signed_headers,
        request.headers["x-amz-content-sha256"],
    ]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    secret = f"AWS4secret of {key}".encode()
    for part in scope.split("/"):
        secret = hmac.digest(secret, part.encode(), "sha256")
    text = "\n".join(["AWS4-HMAC-SHA256", request.headers["x-amz-date"], scope, digest])
    return hmac.digest(secret, text.encode(), "sha256").hex()


class Nginx:
    """Serves `root` plainly and over TLS, and again under paths that change how it answers."""

    def __init__(self, folder, root):
        self.folder, self.root = folder, root
        self.ports = [free_port() for _ in range(3)]
        self.url = f"http://127.0.0.1:{self.ports[0]}"
        self.other_url = f"http://127.0.0.1:{self.ports[1]}"
        self.tls_url = f"https://127.0.0.1:{self.ports[2]}"
        self.certificate = folder / "certificate.pem"

    def run(self):
        make_certificate(self.folder)
        temporary = "".join(
            f"{kind}_temp_path {self.folder};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (self.folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; user root root; pid {self.folder}/pid; events {{}}
            http {{
              {temporary}
              log_format fields escape=json '{{"port": $server_port, "connection": $connection, '
                '"bytes": $body_bytes_sent, "uri": "$request_uri", "secrets": '
                '"$http_authorization$http_x_amz_security_token$http_referer"}}';
              access_log {self.folder}/access.log fields;
              server {{
                listen 127.0.0.1:{self.ports[0]}; listen 127.0.0.1:{self.ports[1]};
                listen 127.0.0.1:{self.ports[2]} ssl;
                ssl_certificate {self.certificate}; ssl_certificate_key {self.folder}/key.pem;
                root {self.root};
                location /whole/ {{ max_ranges 0; alias {self.root}/; }}
                location /denied/ {{ return 403; }}
                location ~ ^/away/(.*) {{ return 307 {self.other_url}/$1; }}
                location ~ ^/moved/(.*) {{ absolute_redirect off; return 302 /$1; }}
              }}
            }}""")
        command = [program("sbin/nginx"), "-e", "stderr", "-p", self.folder, "-c", "nginx.conf"]
        return running(
            command,
            lambda: socket.create_connection(("127.0.0.1", self.ports[2])).close(),
            self.folder / "log",
        )

    @contextlib.contextmanager
    def requests(self):
        """Gives a list, and fills it with the requests of the block when that ends."""
        log, seen = self.folder / "access.log", []
        log.write_text("")
        yield seen
        # nginx has one thread, and has logged all earlier requests when it answers this one.
        with contextlib.suppress(OSError):
            urllib.request.urlopen(f"{self.url}/denied/end")
        entries = map(json.loads, log.read_text().splitlines())
        seen += [entry for entry in entries if entry["uri"] != "/denied/end"]


class SeaweedFs:
    """S3 with one bucket, `data`. Files go in through the filer's own interface."""

    def __init__(self, folder):
        self.folder = folder
        self.ports = {
            name: free_port()
            for part in ("master", "volume", "filer", "s3")
            for name in (f"{part}.port", f"{part}.port.grpc")
        }
        self.endpoint = f"http://127.0.0.1:{self.ports['s3.port']}"

    def put(self, key, data):
        url = f"http://127.0.0.1:{self.ports['filer.port']}/buckets/data/{urllib.parse.quote(key)}"
        headers = {"Content-Type": "application/octet-stream"}
        urllib.request.urlopen(
            urllib.request.Request(url, data, headers, method="PUT"), timeout=60
        ).close()

    def run(self):
        identity = {
            "name": "test",
            "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
            "actions": ["Read", "List"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = self.ports | {
            "dir": self.folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "s3": "true",
            "s3.config": self.folder / "s3.json",
            "s3.port.iceberg": 0,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "master.electionTimeout": "1s",
            "master.raftHashicorp": "true",
            "volume.max": 16,
            "volume.minFreeSpace": "0",
        }

        def probe():
            socket.create_connection(("127.0.0.1", self.ports["s3.port"])).close()
            self.put("ready", b"yes")

        command = [
            program("bin/weed"),
            "server",
            *(f"-{name}={value}" for name, value in flags.items()),
        ]
        return running(command, probe, self.folder / "log")


class FaultyProxy(http.server.ThreadingHTTPServer):
    """Passes GETs on to a real server unchanged, but for those that `fault` picks."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = ("127.0.0.1", int(target.rpartition(":")[2]))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.fault = lambda number, path: None
        self.count = 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        super().__exit__(*exception)


class _Relay(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.count += 1
        fault = self.server.fault(self.server.count, self.path)
        if fault == "503":
            return self.send_error(503)
        with socket.create_connection(self.server.target) as upstream:
            headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
            upstream.sendall(
                f"GET {self.path} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n".encode()
            )
            answer = upstream.makefile("rb").read()
        body = re.search(b"\r\n\r\n", answer).end()
        self.wfile.write(answer[: (body + len(answer)) // 2] if fault else answer)
        if fault == "stall":
            self.server.closing.wait()
        if fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            os.close(self.connection.detach())

    def log_message(self, *arguments):
        pass


class MockServer(http.server.ThreadingHTTPServer):
    """Serves the files below `root` by ranges, and notes each request.

    `intercept(request)` may give a status, headers and a body of its own, and
    `amend(request, headers)` may change the headers of a file.
    """

    request_queue_size = 256

    def __init__(self, root, tls=None, port=0):
        super().__init__(("127.0.0.1", port), _Mock)
        self.root, self.requests = root, []
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        self.intercept = lambda request: None
        self.amend = lambda request, headers: None
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.socket.close()

    def handle_error(self, request, address):
        """A client may hang up once it has what it needs."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)


class _Mock(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = types.SimpleNamespace(path=self.path, headers=self.headers, body=body)
        self.server.requests.append(request)
        status, headers, answer = self.server.intercept(request) or self.file(request)
        self.send_response(status)
        for name, value in ({"Content-Length": len(answer)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer)

    do_PUT = do_POST = do_GET

    def file(self, request):
        path = self.server.root / urllib.parse.unquote(self.path.partition("?")[0]).lstrip("/")
        if not path.is_file():
            return 404, {}, b""
        size = path.stat().st_size
        headers = {"ETag": f'"{path.stat().st_mtime_ns}"'}
        first, last = 0, size - 1
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            first, last = int(wanted[1]), min(int(wanted[2]), last)
            headers["Content-Range"] = f"bytes {first}-{last}/{size}"
        if first >= size:
            return 416, {}, b""
        self.server.amend(request, headers)
        with path.open("rb") as file:
            return 206 if wanted else 200, headers, os.pread(file.fileno(), last + 1 - first, first)

    def log_message(self, *arguments):
        pass
