"""What a sample from object storage costs in requests, and answers that real stores give."""

import gzip
import io
import json
import os
import tarfile
import threading

import numpy as np
import pytest
from conftest import assert_same_batches, command, photo, run_python
from PIL import Image
from servers import MockServer

import framefeed

SAMPLES = 40


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("store")
    (root / "photos").mkdir()
    with tarfile.open(root / "a.tar", "w") as shard:
        for number in range(SAMPLES):
            path = root / f"photos/{number}.png"
            Image.fromarray(photo(200, 200, number)).save(path)
            members = {
                "cls": b"%d" % (number % 3),
                "json": b" " * 900 + b"{}",
                "png": path.read_bytes(),
                "txt": b"words " * 3000,
            }
            for extension, data in members.items():
                member = tarfile.TarInfo(f"{number:02}.{extension}")
                member.size = len(data)
                shard.addfile(member, io.BytesIO(data))
    (root / "list.csv").write_text("".join(f"photos/{n}.png,{n % 3}\n" for n in range(SAMPLES)))
    return root


@pytest.fixture
def server(root, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FRAMEFEED_HTTP_RETRIES", "1")
    monkeypatch.setenv("FRAMEFEED_REMOTE_CACHE_MB", "2")
    with MockServer(root) as server:
        yield server


def images(**keys):
    return {
        "dataset": {"name": "Images"} | keys,
        "shuffle": True,
        "threads": 1,
        "prefetch": 0,
        "prefetch_next_epoch": False,
    }


def epoch_elsewhere(config):
    """Runs an epoch in another process, and gives a checksum of it."""
    code = """
        import json, sys, zlib, framefeed
        loader = framefeed.Loader(json.loads(sys.argv[1]))
        print(sum(zlib.crc32(batch["image"]) + int(batch["label"][0]) for batch in loader))
        """
    return run_python(code, json.dumps(config))


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"threads": 8, "batch_size": 3, "prefetch": 9},
        {"repeats": {"count": 2}, "batch_size": 4},
    ],
)
def test_a_sample_of_an_indexed_shard_costs_one_request(server, root, tmp_path, monkeypatch, keys):
    url = f"{server.url}/a.tar"
    assert "0 videos and 1 tar files" in command("index", url, "--cache", tmp_path).stdout
    assert 1 < len(server.requests) < SAMPLES
    server.requests.clear()
    if keys:  # The cache must hold what several threads are working on.
        monkeypatch.setenv("FRAMEFEED_REMOTE_CACHE_MB", "64")
    checksum = epoch_elsewhere(images(shards=url, index_cache=str(tmp_path)) | keys)
    assert checksum == epoch_elsewhere(images(shards=str(root / "a.tar")) | keys)
    first, *others = (request.headers["Range"] for request in server.requests)
    assert first == "bytes=0-0" and len(others) == SAMPLES


def in_order(place):
    return images(shards=f"{place}/a.tar") | {"shuffle": False}


@pytest.fixture
def shard(server):
    """A config whose connections are open already. The cache has room only for the last samples."""
    config = in_order(server.url)
    list(framefeed.Loader(config))
    return config


def test_one_thread_has_many_samples_on_their_way(server, shard):
    loader = framefeed.Loader(shard)
    server.requests.clear()
    many_have_come = threading.Event()

    def hold(request):
        if len(server.requests) >= SAMPLES // 4:
            many_have_come.set()
        return None if many_have_come.wait(10) else (404, {}, b"")

    server.intercept = hold
    assert len(list(loader)) == SAMPLES


@pytest.mark.parametrize("status", [403, 404, 503])
def test_an_early_request_that_fails_is_made_again(server, root, shard, status):
    with tarfile.open(root / "a.tar") as archive:
        wanted = archive.getmember("05.png").offset_data
    refusals = [(status, {}, b"")]

    def refuse_once(request):
        first, last = map(int, request.headers["Range"].removeprefix("bytes=").split("-"))
        return refusals.pop() if first <= wanted <= last and refusals else None

    server.intercept = refuse_once
    assert_same_batches(shard, in_order(root), "image")
    assert not refusals


def test_the_answers_for_an_abandoned_epoch_do_not_serve_a_newer_shard(root, shard):
    next(iter(framefeed.Loader(shard)))
    os.utime(root / "a.tar")
    assert_same_batches(shard, in_order(root), "image")


def test_all_labels_of_a_shard_are_known_from_its_table(server, tmp_path):
    config = images(shards=f"{server.url}/a.tar", index_cache=tmp_path)
    framefeed.Loader(config)
    server.requests.clear()
    framefeed.Loader(
        config | {"shuffle": False, "order": {"name": "Weighted", "balance_classes": True}}
    )
    assert len(server.requests) == 1


def test_a_shard_that_changes_is_an_error_and_is_then_indexed_again(server, root, tmp_path):
    config = images(shards=f"{server.url}/a.tar", index_cache=tmp_path)
    loader = framefeed.Loader(config)
    (saved,) = tmp_path.glob("*/*.table")
    before = saved.read_bytes()
    os.utime(root / "a.tar")
    with pytest.raises(framefeed.FileError, match="changed on the server"):
        list(loader)
    assert_same_batches(config, images(shards=root / "a.tar"), "image")
    assert saved.read_bytes() != before


@pytest.mark.parametrize("key", [("shards", "a.tar"), ("list", "list.csv")])
def test_the_disk_cache_makes_a_second_epoch_local(server, root, tmp_path, monkeypatch, key):
    monkeypatch.setenv("FRAMEFEED_DISK_CACHE", str(tmp_path))
    monkeypatch.setenv("FRAMEFEED_DISK_CACHE_MB", "16")
    config = images(**{key[0]: f"{server.url}/{key[1]}?secret"})
    if key[0] == "list":
        config["dataset"]["root"] = server.url
    loader = framefeed.Loader(config)
    list(loader)
    server.requests.clear()
    assert len(list(loader)) == SAMPLES and server.requests == []

    # Another run asks only whether the objects are still the same.
    assert epoch_elsewhere(config) == epoch_elsewhere(images(**{key[0]: str(root / key[1])}))
    assert {request.headers["Range"] for request in server.requests} == {"bytes=0-0"}
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 16 << 20
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_disk_cache_that_cannot_be_used_costs_only_a_warning(server, root, monkeypatch, capfd):
    monkeypatch.setenv("FRAMEFEED_DISK_CACHE", str(root / "list.csv"))
    assert framefeed.image_size(f"{server.url}/photos/0.png") == (200, 200)
    assert "the disk cache cannot be written" in capfd.readouterr().err


def test_a_redirect_is_followed_once_until_its_target_expires(server, root):
    signature = 1

    def hub(request):
        if request.path == "/hub/a.tar":
            return 302, {"Location": f"/a.tar?signature={signature}"}, b""
        return None if request.path.endswith(f"={signature}") else (403, {}, b"")

    server.intercept = hub
    loader = framefeed.Loader(images(shards=f"{server.url}/hub/a.tar"))
    list(loader)
    server.requests.clear()
    list(loader)
    signature = 2
    list(loader)
    paths = [request.path for request in server.requests]
    assert paths.count("/hub/a.tar") == 1 and len(paths) > SAMPLES


def weak_by_turns(server):
    def amend(request, headers):
        headers["ETag"] = "W/" * (len(server.requests) % 2) + headers["ETag"]

    return amend


def without_a_size(server):
    def amend(request, headers):
        if "Content-Range" in headers:
            headers["Content-Range"] = headers["Content-Range"].partition("/")[0] + "/*"

    return amend


def without_a_version(server):
    return lambda request, headers: headers.pop("ETag")


@pytest.mark.parametrize("habit", [weak_by_turns, without_a_size, without_a_version])
def test_servers_with_habits_give_the_same_samples(server, root, habit):
    server.amend = habit(server)
    assert_same_batches(
        images(shards=f"{server.url}/a.tar"), images(shards=root / "a.tar"), "image"
    )
    assert len(server.requests) < 2 * SAMPLES


@pytest.mark.parametrize("repeats", [1, 5000])
def test_a_list_that_is_stored_gzipped(server, root, repeats):
    (root / "packed.csv").write_bytes(gzip.compress((root / "list.csv").read_bytes() * repeats))
    server.amend = lambda request, headers: headers.update(
        {"Content-Encoding": "gzip"} if request.path == "/packed.csv" else {}
    )
    dataset = framefeed.Dataset({"dataset": {"name": "Images", "list": f"{server.url}/packed.csv"}})
    assert len(dataset) == SAMPLES * repeats and len(server.requests) <= 4
    np.testing.assert_array_equal(dataset[len(dataset) - 1]["image"], photo(200, 200, SAMPLES - 1))
