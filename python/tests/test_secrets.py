"""No password or query of a config's URLs reaches anything that framefeed gives or writes."""

import base64
import functools
import http.server
import json
import tarfile
import threading
import urllib.parse

import numpy as np
import PIL.Image
import pytest
from conftest import command, photo

import framefeed

SECRETS = [
    ("hush", "sig=hush"),
    ("hush hush: hush", "sig=hush hush: hush"),
    ("hush@hush#hush'", "back=https://hush/hush@hush&sig=hush');"),
]


class Guarded(http.server.SimpleHTTPRequestHandler):
    """Serves only to those who send both secrets."""

    def do_GET(self):
        password, query = self.server.secrets
        login = base64.b64encode(f"me:{password}".encode()).decode()
        asked = urllib.parse.unquote(self.path.partition("?")[2])
        if (self.headers["Authorization"], asked) == (f"Basic {login}", query):
            super().do_GET()
        else:
            self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture(params=SECRETS, ids=["plain", "spaces", "marks"])
def site(request, tmp_path):
    """Gives a name's URL with the secrets, and the bare address."""
    folder = tmp_path / "site"
    (folder / "photos").mkdir(parents=True)
    PIL.Image.fromarray(photo(8, 8)).save(folder / "photos/a.png")
    (folder / "photos/cut.png").write_bytes((folder / "photos/a.png").read_bytes()[:60])
    (folder / "list.csv").write_text("path,label\na.png,0\ncut.png,0\nlost.png,0\n")
    with tarfile.open(folder / "0.tar", "w") as shard:
        for name in ("a.png", "cut.png"):
            shard.add(folder / "photos" / name, name)
    handler = functools.partial(Guarded, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        password, query = server.secrets = request.param
        host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield (lambda name: f"http://me:{password}@{host}/{name}?{query}"), f"http://{host}"
        server.shutdown()


@pytest.mark.parametrize("kind", ["list", "shards", "mosaic"])
def test_nothing_that_is_given_or_written_has_them(site, kind, tmp_path, caplog):
    url, bare = site
    dataset = {"name": "Images", "root": url("photos"), "list": url("list.csv")}
    first = f"{bare}/photos/a.png"
    if kind == "shards":
        dataset = {"name": "Images", "shards": url("0.tar"), "index_cache": str(tmp_path / "out/i")}
        first = f"{bare}/0.tar/a.png"
    if kind == "mosaic":
        mix = {"name": "Mix", "parts": [{"dataset": dataset}]}
        dataset = {"name": "Mosaic", "dataset": mix, "size": 8, "p": 0}
    config = {"dataset": dataset, "on_error": "skip", "max_error_fraction": 1}
    (tmp_path / "job.json").write_text(json.dumps(config))
    seen = []

    def spy(sample):
        seen.append(dict(sample["meta"]))
        return sample

    loader = framefeed.Loader(config | {"transforms": [spy]})
    (batch,) = loader
    assert batch["meta"][0]["img_path"] == loader.dataset.paths[0] == first
    assert loader.bad_samples[0].path == loader.dataset.paths[1]
    runs = [
        command("run", tmp_path / "job.json", "--output", tmp_path / "out/run"),
        command("preview", tmp_path / "job.json", "--output", tmp_path / "out/sheet.png"),
        command("check", tmp_path / "job.json", "--json"),
    ]
    assert [run.returncode for run in runs] == [0, 0, 1]
    given = [batch, seen, loader.dataset[0], loader.dataset.paths, loader.bad_samples]
    given += [loader.state_dict(), caplog.text, *(run.stdout + run.stderr for run in runs)]
    given += [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert "hush" not in repr(given)


def test_errors_of_opening_have_none(site):
    url, bare = site
    for keys in ({"root": url("photos")}, {"list": url("lost.csv")}, {"shards": url("lost.tar")}):
        with pytest.raises(framefeed.Error, match=bare) as caught:
            framefeed.Dataset({"dataset": {"name": "Images", **keys}})
        assert "hush" not in repr(caught.value)
    for opener in (framefeed.VideoReader, framefeed.FrameFolderReader, framefeed.Loader):
        with pytest.raises(framefeed.Error, match=bare) as caught:
            opener(url("list.csv"))
        assert "hush" not in repr(caught.value)


def test_a_later_step_still_opens_the_file(site):
    url, bare = site
    dataset = {"name": "Images", "root": url("photos"), "list": ["a.png"], "load": False}
    steps = [lambda sample: sample, "LoadImageFromFile"]
    sample = framefeed.Dataset({"dataset": dataset, "transforms": steps})[0]
    np.testing.assert_array_equal(sample["img"], photo(8, 8))
    assert sample["meta"]["img_path"] == f"{bare}/photos/a.png"


def test_a_lists_own_urls_stay_unless_they_repeat_a_secret(site):
    url, bare = site
    page = "https://videos.example/watch?v=1"
    row = {"path": url("photos/a.png"), "page": page, "mirror": url("b.png").replace("me:", "")}
    meta = framefeed.Dataset({"dataset": {"name": "Images", "list": [row]}})[0]["meta"]
    assert meta == {"img_path": f"{bare}/photos/a.png", "page": page, "mirror": f"{bare}/b.png"}


@pytest.mark.parametrize("password", ["hush/hush", "hush?hush"])
def test_a_password_that_breaks_its_url_is_an_error_without_it(password):
    dataset = {"name": "Images", "root": f"http://me:{password}@127.0.0.1:9/a", "list": ["b.png"]}
    with pytest.raises(framefeed.FileError, match="%2F and %3F") as caught:
        framefeed.Dataset({"dataset": dataset})[0]
    assert "hush" not in repr(caught.value)
