"""hf:// against a mock of the hub. Each test's servers are new to the process."""

import io
import json
import os
import shutil
import tarfile
import time

import numpy as np
import pytest
from conftest import assert_same_batches, command, photo, run_python
from hub_mock import Hub, error
from peers import peer
from PIL import Image
from servers import MockServer, isolated

import framefeed

pytestmark = isolated

REPOSITORY = "hf://datasets/some/photos"
PICTURE = f"{REPOSITORY}/train/cat/0.png"
TOKEN = "hf_madeUpToken"
SHARDS, SAMPLES = 3, 40


def png(seed, size=(100, 120)):
    file = io.BytesIO()
    Image.fromarray(photo(*size, seed)).save(file, "PNG")
    return file.getvalue()


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("hub")
    main = root / "datasets/some/photos/main"
    names = [f"train/{('cat', 'dog')[n % 2]}/{n}.png" for n in range(7)]
    names.append("train/dog/a b+%20#?é@2x.png")
    for number, name in enumerate(names):
        put(main / name, png(number))
    put(main / ".gitattributes", b"")
    put(main / "lists/all.csv", "".join(f"../{name},1\n" for name in names).encode())
    (main / "shards").mkdir()
    for shard in range(SHARDS):
        with tarfile.open(main / f"shards/{shard}.tar", "w") as archive:
            for number in range(shard * SAMPLES, (shard + 1) * SAMPLES):
                member, data = tarfile.TarInfo(f"{number:03}.png"), png(number)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return root


@pytest.fixture
def local(root):
    return root / "datasets/some/photos/main"


@pytest.fixture
def hub(root, tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("HF_", "HUGGING_FACE_", "TRANSFORMERS_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FRAMEFEED_HTTP_RETRIES", "1")
    monkeypatch.setenv("FRAMEFEED_REMOTE_CACHE_MB", "1")
    with Hub(root) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.server.url + "/")
        yield hub


def images(**keys):
    return {"dataset": {"name": "Images"} | keys, "shuffle": True, "prefetch_next_epoch": False}


def indices_elsewhere(config):
    code = """
        import json, sys, framefeed
        print([int(batch["index"][0]) for batch in framefeed.Loader(json.loads(sys.argv[1]))])
        """
    return json.loads(run_python(code, json.dumps(config)))


@pytest.mark.parametrize(
    ("key", "path"),
    [
        ("root", "train"),
        ("root", "shards/1.tar"),
        ("list", "lists/all.csv"),
        ("list", "lists/*.csv"),
        ("shards", "shards"),
        ("shards", "shards/*.tar"),
        ("shards", "**/*.tar"),
        ("shards", "shards/{0,2}.tar"),
    ],
)
def test_folders_lists_and_shards_give_the_batches_of_local_files(hub, local, key, path):
    assert_same_batches(
        images(**{key: f"{REPOSITORY}/{path}"}), images(**{key: local / path}), "image"
    )
    assert hub.refused == 0


def test_huggingface_hub_lists_and_finds_the_same_files(hub):
    library = peer("huggingface_hub")
    api = library.HfApi(endpoint=hub.server.url, token=False)
    entries = api.list_repo_tree("some/photos", "train", recursive=True, repo_type="dataset")
    names = sorted(entry.path for entry in entries if entry.path.endswith(".png"))
    dataset = framefeed.Dataset(images(root=f"{REPOSITORY}/train"))
    assert len(names) == 8 and sorted(dataset.paths) == [f"{REPOSITORY}/{name}" for name in names]
    hub.forget()
    assert len(list(dataset)) == 8
    assert {hub.server.url + request.path for request in hub.server.requests} == {
        library.hf_hub_url("some/photos", name, repo_type="dataset", endpoint=hub.server.url)
        for name in names
    }


@pytest.mark.parametrize(
    ("url", "stored"),
    [
        ("hf://some/net", "models/some/net/main"),
        ("hf://spaces/some/demo@v1.0", "spaces/some/demo/v1.0"),
        ("hf://buckets/some/files", "buckets/some/files/main"),
        ("hf://datasets/some/set.tar", "datasets/some/set.tar/main"),
        (f"{REPOSITORY}@refs/pr/7", "datasets/some/photos/refs%2Fpr%2F7"),
        (f"{REPOSITORY}@my%2Fbranch", "datasets/some/photos/my%2Fbranch"),
    ],
)
def test_every_kind_of_repository_and_revision(hub, root, url, stored):
    put(root / stored / "cat/a.png", png(len(url)))
    (sample,) = framefeed.Dataset(images(root=url))
    np.testing.assert_array_equal(sample["image"], photo(100, 120, len(url)))


@pytest.mark.parametrize("signs_ranges", [False, True])
@pytest.mark.parametrize("scheme", ["hf", "http"])
def test_a_sample_costs_its_own_bytes_and_a_shard_one_request_to_the_hub(
    hub, local, tmp_path, monkeypatch, scheme, signs_ranges
):
    hub.signs_ranges = signs_ranges
    monkeypatch.setenv("FRAMEFEED_REMOTE_CACHE_MB", "64")
    top = REPOSITORY if scheme == "hf" else f"{hub.server.url}/datasets/some/photos/resolve/main"
    shards = f"{top}/shards/{{0..2}}.tar"
    assert command("index", shards, "--cache", tmp_path).returncode == 0
    hub.forget()
    config = images(shards=shards, index_cache=str(tmp_path)) | {"threads": 8}
    assert sorted(indices_elsewhere(config)) == list(range(SHARDS * SAMPLES))
    # That a plain URL's server redirects is not known before its first answer.
    assert len(hub.server.requests) <= SHARDS * (1 if scheme == "hf" else 2) and hub.refused == 0
    assert len(hub.cdn.requests) == SHARDS * SAMPLES + SHARDS
    assert hub.bytes_asked_for() == sum(len(png(n)) for n in range(SHARDS * SAMPLES)) + SHARDS


def test_many_threads_renew_an_expired_address_with_one_request(hub):
    loader = framefeed.Loader(images(shards=f"{REPOSITORY}/shards") | {"threads": 16})
    hub.signature += 1
    hub.forget()
    hub.server.intercept = lambda request: time.sleep(0.1) or hub.answer(request)
    assert len(list(loader)) == SHARDS * SAMPLES and len(hub.server.requests) == SHARDS


def test_a_cdn_that_wants_every_range_signed_is_still_read(hub, local):
    def refuse_unsigned(request):
        return (403, {}, b"") if request.path.endswith(":") else hub.check_signature(request)

    hub.cdn.intercept = refuse_unsigned
    assert_same_batches(
        images(shards=f"{REPOSITORY}/shards/0.tar"), images(shards=local / "shards/0.tar"), "image"
    )


def test_a_renamed_repository_keeps_the_token_and_gives_a_reusable_address(hub, monkeypatch):
    def rename(request):
        if "/old/" not in request.path:
            return hub.answer(request)
        return 307, {"Location": request.path.replace("/old/", "/some/")}, b""

    hub.server.intercept, hub.token = rename, TOKEN
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    loader = framefeed.Loader(images(shards="hf://datasets/old/photos/shards/0.tar"))
    assert len(list(loader)) == SAMPLES and len(hub.server.requests) <= 4 and hub.refused == 0


def test_a_mirror_that_serves_the_files_itself(hub, local, tmp_path, monkeypatch):
    shutil.copytree(local / "shards", tmp_path / "datasets/some/photos/resolve/main")
    with MockServer(tmp_path) as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        assert_same_batches(
            images(shards=f"{REPOSITORY}/0.tar"), images(shards=local / "shards/0.tar"), "image"
        )
        assert ["Range" in request.headers for request in mirror.requests].count(False) == 1


def test_parquet_files(hub, local):
    arrow, parquet = peer("pyarrow"), peer("pyarrow.parquet")
    (local / "data").mkdir()
    for part in range(2):
        cells = [{"bytes": png(20 * part + n), "path": None} for n in range(20)]
        table = arrow.table({"image": cells, "label": list(range(20))})
        parquet.write_table(table, local / f"data/train-{part}.parquet")
    remote = images(list=f"{REPOSITORY}/data/train-*.parquet")
    assert_same_batches(remote, images(list=local / "data/train-*.parquet"), "image")
    assert len(hub.server.requests) <= 4 and hub.refused == 0


def test_ranks_share_a_mix_and_its_cache(hub, local, tmp_path):
    def mix(top):
        parts = [{"shards": f"{top}/shards/0.tar"}, {"shards": f"{top}/shards/1.tar"}]
        return {"name": "Mix", "parts": [{"dataset": {"name": "Images"} | one} for one in parts]}

    keys = images() | {"world_size": 2}
    cached = keys | {"dataset": mix(REPOSITORY), "cache": {"folder": str(tmp_path)}}
    for rank in range(2):
        assert_same_batches(
            cached | {"rank": rank}, keys | {"dataset": mix(local), "rank": rank}, "image"
        )
    hub.forget()
    assert sorted(indices_elsewhere(cached | {"world_size": 1})) == list(range(2 * SAMPLES))
    assert {request.headers["Range"] for request in hub.cdn.requests} == {"bytes=0-0"}


@pytest.mark.parametrize(
    ("variable", "value", "file"),
    [
        ("HF_TOKEN", f" {TOKEN}\r\n", None),
        ("HUGGING_FACE_HUB_TOKEN", TOKEN, None),
        ("HF_TOKEN_PATH", "~/mine", "mine"),
        ("HF_HOME", "~/hf", "hf/token"),
        ("XDG_CACHE_HOME", "{home}/caches", "caches/huggingface/token"),
        ("HF_TOKEN", "", ".cache/huggingface/token"),
    ],
)
def test_the_token_is_found_where_huggingface_hub_keeps_it(
    hub, tmp_path, monkeypatch, variable, value, file
):
    hub.token = TOKEN
    monkeypatch.delenv("HF_HOME")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv(variable, value.format(home=tmp_path))
    put(tmp_path / ".cache/huggingface/token", b"hf_another")
    if file:
        put(tmp_path / file, f"{TOKEN}\n".encode())
    assert framefeed.image_size(PICTURE) == (100, 120)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "yes")
    with pytest.raises(PermissionError, match="set HF_TOKEN or run `hf auth login`"):
        framefeed.image_size(PICTURE)


def test_the_token_goes_only_to_the_hub(hub, tmp_path, monkeypatch):
    def as_a_mirror(request):
        status, headers, body = hub.answer(request) or (None, {}, None)
        if "Link" in headers:
            headers["Link"] = headers["Link"].replace(hub.server.url, hub.cdn.url)
        return (status, headers, body) if status else None

    hub.server.intercept, hub.token = as_a_mirror, TOKEN
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.setenv("FRAMEFEED_DISK_CACHE", str(tmp_path / "blocks"))
    monkeypatch.setenv("FRAMEFEED_DISK_CACHE_MB", "16")
    seen = []
    for keys in (
        {"root": f"{REPOSITORY}/train"},
        {"list": f"{REPOSITORY}/lists/all.csv"},
        {"shards": f"{REPOSITORY}/shards/0.tar", "index_cache": tmp_path / "tables"},
    ):
        loader = framefeed.Loader(images(**keys) | {"cache": {"folder": tmp_path / "frames"}})
        hub.signature += 1
        seen += [[batch["meta"] for batch in loader], loader.state_dict()]
    assert hub.cdn.requests and not any(TOKEN in str(r.headers) + r.path for r in hub.cdn.requests)
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert len(written) > 3 and not any(TOKEN.encode() in data for data in written)
    assert TOKEN not in repr(seen)


def with_message(status, message):
    return status, {"X-Error-Message": message}, b""


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        (error(403, "GatedRepo"), PermissionError, "gated; accept its terms.*HF_TOKEN"),
        (error(404, "RepoNotFound"), PermissionError, "does not exist, or is private"),
        (error(404, "RevisionNotFound"), framefeed.FileError, "no such branch, tag or commit"),
        (error(403, "EgressLimitReached"), framefeed.FileError, "allowance of downloads"),
        (error(429, ""), framefeed.FileError, r"limit on requests.*\(tried 2 times\)"),
        (error(403, TOKEN), PermissionError, "403: access is denied"),
        (with_message(403, f"{TOKEN} may not"), PermissionError, "access is denied"),
        (with_message(403, "Access to this resource is disabled."), PermissionError, "disabled"),
        (
            with_message(401, "Invalid credentials in Authorization header"),
            PermissionError,
            "the token is not valid",
        ),
    ],
)
def test_a_refusal_names_its_cause_and_is_no_bad_sample(hub, monkeypatch, answer, kind, message):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    config = images(root=f"{REPOSITORY}/train") | {"on_error": "skip", "max_error_fraction": 1}
    loader = framefeed.Loader(config)
    hub.server.intercept = lambda request: answer
    for attempt in (lambda: list(loader), lambda: framefeed.Loader(config)):
        with pytest.raises(kind, match=f"{REPOSITORY}/train.*{message}") as caught:
            attempt()
        assert TOKEN not in str(caught.value)


def test_the_hubs_rate_limit_is_waited_out(hub):
    limited = [(429, {"RateLimit": '"resolvers";r=0;t=1'}, b"")]
    hub.server.intercept = lambda request: limited.pop() if limited else hub.answer(request)
    start = time.monotonic()
    assert framefeed.image_size(PICTURE) == (100, 120) and time.monotonic() - start >= 1


def test_what_is_missing_is_named(hub):
    with pytest.raises(FileNotFoundError, match=r"photos/none\.png: .*there is no such file"):
        framefeed.read_image(f"{REPOSITORY}/none.png")
    with pytest.raises(FileNotFoundError, match="photos/none: there is no such folder"):
        framefeed.Dataset(images(root=f"{REPOSITORY}/none"))
    with pytest.raises(PermissionError, match="a dataset's URL starts with hf://datasets/"):
        framefeed.read_image("hf://some/photos/train/cat/0.png")


@pytest.mark.parametrize(
    ("headers", "body", "message"),
    [
        ({}, b"<html>Log in</html>", "no listing of the hub"),
        ({}, b'[{"path": 1}]', "no listing of the hub"),
        ({"Link": '<http://127.0.0.1:1/?cursor=1>; rel="next"'}, b"[]", "does not move on"),
    ],
)
def test_a_listing_ends_or_fails(hub, headers, body, message):
    hub.server.intercept = lambda request: (200, headers, body)
    with pytest.raises(framefeed.FileError, match=message):
        framefeed.Dataset(images(shards=REPOSITORY))


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("HF_HUB_OFFLINE", "1", "HF_HUB_OFFLINE forbids requests"),
        ("TRANSFORMERS_OFFLINE", "true", "TRANSFORMERS_OFFLINE forbids requests"),
        ("HF_ENDPOINT", "localhost", "HF_ENDPOINT must start with http"),
        ("HF_TOKEN", f"{TOKEN}\r\nX-Other: 1", "HF_TOKEN must hold only a token"),
        ("HF_TOKEN_PATH", "/", "token cannot be read"),
        ("HF_PROFILE", "work", "HF_PROFILE is not read"),
    ],
)
def test_settings_that_allow_no_request(hub, monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value)
    for attempt in (
        lambda: framefeed.read_image(PICTURE),
        lambda: framefeed.Dataset(images(shards=REPOSITORY)),
    ):
        with pytest.raises(framefeed.FileError, match=message) as caught:
            attempt()
        assert TOKEN not in str(caught.value)
    assert hub.server.requests == []
