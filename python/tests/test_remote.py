import json
import os
import pickle
import shutil
import signal
import subprocess
import tarfile
import time

import fsspec
import numpy as np
import pytest
from coco_reference import write_small_dataset
from conftest import COMMAND, assert_same_batches, command, ffmpeg, photo, run_python
from fsspec.implementations.memory import MemoryFileSystem
from numpy.testing import assert_array_equal
from PIL import Image
from servers import KEY, SECRET, FaultyProxy, Nginx, SeaweedFs, require_servers

import framefeed
from framefeed.compat import mmdet, scepter, xmem

ODD_NAME = "cat/a b+c%20&é=#?<'.mp4"
FRAMES = [1500, 1504, 1530]


@pytest.fixture(scope="module")
def root(videos, tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(videos, root / "videos")
    shutil.copy(videos / "cat/0.mp4", root / "videos" / ODD_NAME)
    names = sorted(str(path.relative_to(root)) for path in root.glob("videos/*/*"))
    (root / "list.csv").write_text("".join(f"{name},{name.split('/')[1]}\n" for name in names))
    noise = "testsrc2=size=160x120:rate=30:duration=4,noise=alls=30:allf=t"
    ffmpeg(
        "-f", "lavfi", "-i", noise, "-g", 30, "-crf", 15, "-pix_fmt", "yuv420p", root / "part.mp4"
    )
    ffmpeg("-stream_loop", 24, "-i", root / "part.mp4", "-c", "copy", root / "long.mp4")
    (root / "frames").mkdir()
    for number in (1, 2, 10):
        Image.fromarray(photo(40, 60, number)).save(root / f"frames/{number}.jpg")
    with tarfile.open(root / "shard.tar", "w") as shard:
        shard.add(root / "videos", ".")
    return root


@pytest.fixture(scope="module")
def nginx(root, tmp_path_factory):
    require_servers()
    server = Nginx(tmp_path_factory.mktemp("nginx"), root)
    with server.run():
        yield server


@pytest.fixture(scope="module")
def seaweed(root, tmp_path_factory):
    require_servers()
    server = SeaweedFs(tmp_path_factory.mktemp("seaweed"))
    with server.run():
        for path in filter(os.path.isfile, root.rglob("*")):
            server.put(str(path.relative_to(root)), path.read_bytes())
        yield server


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in ("SSL_CERT_FILE", "CURL_CA_BUNDLE"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    monkeypatch.setenv("FRAMEFEED_HTTP_RETRIES", "2")


@pytest.fixture
def s3(seaweed, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", seaweed.endpoint)
    return seaweed


def with_dataset(config, **keys):
    return config | {
        "dataset": {"name": "VideoClips", "sampler": config["dataset"]["sampler"]} | keys
    }


def assert_reads_long_video(url, root):
    expected = framefeed.VideoReader(root / "long.mp4").get_batch(FRAMES)
    assert_array_equal(framefeed.VideoReader(url).get_batch(FRAMES), expected)


def test_a_clip_fetches_the_index_and_its_gops_over_one_connection(nginx, root):
    with nginx.requests() as requests:
        assert_reads_long_video(f"{nginx.url}/long.mp4?first", root)
    size = (root / "long.mp4").stat().st_size
    # Two GOPs of a hundred; the first 256 KiB, the table and the packets that check it.
    assert size > 15e6 and sum(r["bytes"] for r in requests) < 0.02 * size + 1e6
    assert len(requests) <= 12 and len({r["connection"] for r in requests}) == 1


def test_lists_shards_and_configs_over_http(nginx, root, config):
    expected = with_dataset(config, root=root / "videos")
    assert_same_batches(with_dataset(config, list=f"{nginx.url}/list.csv"), expected)
    assert_same_batches(with_dataset(config, root=f"{nginx.url}/shard.tar?signature=1"), expected)
    (root / "clips.json").write_text(json.dumps(with_dataset(config, list="list.csv")))
    assert_same_batches(f"{nginx.url}/clips.json", expected)
    with pytest.raises(framefeed.FileError, match="HTTP cannot list a folder"):
        framefeed.Loader(with_dataset(config, root=f"{nginx.url}/videos"))


def test_coco_over_http(nginx, root):
    (root / "coco").mkdir()
    annotations = write_small_dataset(root / "coco")
    local, remote = (
        {"dataset": {"name": "Coco", "annotations": path}}
        for path in (annotations, f"{nginx.url}/coco/{annotations.name}")
    )
    assert_same_batches(remote, local, "image")


def test_proposals_over_http(nginx, root):
    (root / "proposals").mkdir()
    annotations = write_small_dataset(root / "proposals")

    def dataset(count):
        np.savez(root / f"proposals/{count}.npz", *[np.ones((n, 4)) for n in range(count)])
        url = f"{nginx.url}/proposals/{count}.npz?signature=hidden"
        return mmdet.CocoDataset(
            annotations, annotations.parent, (60, 40), {}, proposal_file=url, test_mode=True
        )

    assert dataset(3)[2]["proposals"][0].shape == (2, 4)
    with pytest.raises(framefeed.ConfigError, match=r"7\.npz\?\.\.\.: it has 7 arrays"):
        dataset(7)


def test_vos_in_a_signed_tar_file(nginx, root, tmp_path):
    for folder in ("JPEGImages", "Annotations"):
        (tmp_path / folder / "a b%20").mkdir(parents=True)
    Image.fromarray(photo(24, 32)).save(tmp_path / "JPEGImages/a b%20/0.jpg")
    xmem.save_prediction(tmp_path / "Annotations/a b%20/0.png", np.ones((24, 32), np.uint8))
    with tarfile.open(root / "vos.tar", "w") as archive:
        archive.add(tmp_path, ".")
    local, remote = (
        {"dataset": {"name": "Vos", "root": path}}
        for path in (tmp_path, f"{nginx.url}/vos.tar?signature=1")
    )
    assert_same_batches(remote, local, "image")


@pytest.mark.parametrize(
    "source",
    [
        "s3://data/videos",
        "{url}/shard.tar?signature=hidden",
        "{root}/shard.tar",
        "file://{root}/videos",
    ],
)
def test_pack_reads_any_source(nginx, s3, root, tmp_path, source):
    def packed(source, name):
        report = command("pack", source, tmp_path / name, "--short-side", 16).stdout
        videos = sorted((tmp_path / name).glob("*/*"))
        return report, [ffmpeg("-i", path, "-f", "rawvideo", "-") for path in videos]

    source = source.format(url=nginx.url, root=root)
    report, frames = packed(source, "remote")
    assert "Packed 7 videos" in report and "hidden" not in report
    assert frames == packed(root / "videos", "local")[1]
    assert (
        "7 were done before"
        in command("pack", source, tmp_path / "remote", "--short-side", 16).stdout
    )


def test_pack_notices_a_changed_object(s3, root, tmp_path):
    video = (root / "videos/cat/0.mp4").read_bytes()
    for data in (video, video.replace(b"Lavf", b"Lavg")):
        s3.put("changing/a.mp4", data)
        assert "; 0 were done before" in command("pack", "s3://data/changing", tmp_path).stdout


def test_a_server_that_ignores_range(nginx, root, monkeypatch):
    monkeypatch.setenv("FRAMEFEED_REMOTE_CACHE_MB", "16")
    assert_reads_long_video(f"{nginx.url}/whole/long.mp4", root)


def test_tls_is_verified(nginx, root, monkeypatch):
    with pytest.raises(framefeed.FileError, match="TLS certificate cannot be verified"):
        framefeed.VideoReader(f"{nginx.tls_url}/long.mp4")
    monkeypatch.setenv("SSL_CERT_FILE", str(nginx.certificate))
    assert_reads_long_video(f"{nginx.tls_url}/long.mp4", root)
    with pytest.raises(framefeed.FileError, match="TLS certificate cannot be verified"):
        framefeed.VideoReader(f"https://localhost:{nginx.ports[2]}/long.mp4")
    with pytest.raises(framefeed.FileError, match="from https to http, which is not followed"):
        framefeed.VideoReader(f"{nginx.tls_url}/away/long.mp4")


def test_the_systems_certificates_are_used_without_the_toolchain(nginx):
    script = """mount -t tmpfs none "$FRAMEFEED_PREFIX" && mount -t tmpfs none /etc/ssl/certs &&
        cp "$1" /etc/ssl/certs/ca-certificates.crt && exec "$2" probe "$3" """
    arguments = [nginx.certificate, COMMAND, f"{nginx.tls_url}/part.mp4"]
    assert "frames     120" in subprocess.check_output(
        ["unshare", "-rm", "sh", "-c", script, "-", *arguments], text=True
    )


def test_secrets_stay_with_their_host(nginx, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", nginx.url)
    monkeypatch.setenv("AWS_SESSION_TOKEN", "the-token")
    with_password = nginx.url.replace("//", "//user:password@")
    for start in ("s3:/", with_password):
        with nginx.requests() as requests:
            framefeed.image_size(f"{start}/moved/away/frames/1.jpg")
        assert [(r["port"], bool(r["secrets"])) for r in requests] == [
            (nginx.ports[0], True),
            (nginx.ports[0], True),
            (nginx.ports[1], False),
        ]
        assert ("the-token" in requests[0]["secrets"]) == (start == "s3:/")


def test_secrets_stay_out_of_messages_and_indexes(nginx, config, tmp_path, caplog):
    start = nginx.url.replace("//", "//user:hunter2@")
    names = ("part.mp4", "missing.mp4", "list.csv")
    (tmp_path / "list.txt").write_text(
        "".join(f"{start}/{name}?Signature=hunter2 0\n" for name in names)
    )
    config = with_dataset(
        config, list=str(tmp_path / "list.txt"), index_cache=str(tmp_path / "cache")
    )
    config |= {"on_error": "skip", "max_error_fraction": 1}
    (tmp_path / "config.json").write_text(json.dumps(config))
    loader = framefeed.Loader(config)
    assert sum(len(batch["index"]) for batch in loader) == 1
    assert [type(bad.error) for bad in loader.bad_samples] == [
        framefeed.MissingFileError,
        framefeed.DecodeError,
    ]
    url = f"{start}/part.mp4?Signature=hunter2"
    runs = [command(verb, tmp_path / "config.json") for verb in ("run", "check")] + [
        command("probe", url)
    ]
    (index,) = tmp_path.glob("cache/*/*")
    for text in [
        caplog.text,
        repr(loader.bad_samples),
        repr(framefeed.VideoReader(url)),
        str(index.read_bytes()),
        *(run.stdout + run.stderr for run in runs),
    ]:
        assert f"{nginx.url}/" in text and "hunter2" not in text


@pytest.mark.parametrize("fault", ["reset", "503", "stall"])
def test_a_passing_fault_is_retried_and_a_lasting_one_is_no_bad_sample(
    nginx, root, config, monkeypatch, fault
):
    monkeypatch.setenv("FRAMEFEED_HTTP_TIMEOUT", "1")
    with FaultyProxy(nginx.url) as proxy:
        proxy.fault = lambda number, path: fault if number in (1, 2, 5) else None
        assert_reads_long_video(f"{proxy.url}/long.mp4", root)
        assert proxy.count > 5

        proxy.fault = lambda number, path: fault if path.endswith("3.mkv") else None
        loader = framefeed.Loader(
            with_dataset(config, list=f"{proxy.url}/list.csv")
            | {"on_error": "replace", "max_error_fraction": 1}
        )
        with pytest.raises(framefeed.FileError, match=r"3\.mkv: .*\(tried 3 times\)"):
            list(loader)
        assert loader.bad_samples == []


def test_ctrl_c_ends_a_stall(nginx):
    with FaultyProxy(nginx.url) as proxy:
        proxy.fault = lambda number, path: (os.kill(os.getpid(), signal.SIGINT), "stall")[1]
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            framefeed.VideoReader(f"{proxy.url}/long.mp4")
        signal.signal(signal.SIGINT, previous)
        assert proxy.count == 1


def test_an_object_that_changes_is_an_error_until_it_is_opened_again(nginx, s3, root):
    path = shutil.copy(root / "long.mp4", root / "changing.mp4")
    s3.put("changing.mp4", path.read_bytes())
    urls = [f"{nginx.url}/changing.mp4", "s3://data/changing.mp4"]
    readers = [framefeed.VideoReader(url) for url in urls]
    # Of the same size.
    path.write_bytes(path.read_bytes().replace(b"x264", b"X264", 1))
    os.utime(path, (time.time() + 5,) * 2)
    s3.put("changing.mp4", path.read_bytes())
    for url, reader in zip(urls, readers, strict=True):
        with pytest.raises(framefeed.FileError, match=r"changing\.mp4: it changed on the server"):
            reader.get_batch(FRAMES)
        assert_reads_long_video(url, root)


def test_a_remote_reader_pickles_and_outlives_a_fork(nginx):
    run_python(
        """
        import os, pickle, sys, framefeed
        reader = framefeed.VideoReader(sys.argv[1])
        expected = framefeed.VideoReader(sys.argv[2])
        if (child := os.fork()) == 0:
            os._exit(not all((reader[i] == expected[i]).all() for i in range(0, 3000, 300)))
        assert all((reader[i] == expected[i]).all() for i in range(150, 3000, 300))
        assert os.waitpid(child, 0)[1] == 0
        assert (pickle.loads(pickle.dumps(reader))[7] == expected[7]).all()
        """,
        f"{nginx.url}/long.mp4",
        nginx.root / "long.mp4",
    )


def test_s3_folders_shards_and_frames(s3, root, config):
    assert_reads_long_video("s3://data/long.mp4", root)
    for location in ("videos", "videos/", "shard.tar"):
        assert_same_batches(
            with_dataset(config, root=f"s3://data/{location}"),
            with_dataset(config, root=root / "videos"),
        )
    frames = pickle.loads(pickle.dumps(framefeed.FrameFolderReader("s3://data/frames")))
    assert_array_equal(
        frames[:], [np.asarray(Image.open(root / f"frames/{n}.jpg")) for n in (1, 2, 10)]
    )
    clips = framefeed.Dataset(with_dataset(config, root="s3://data/frames") | {"transforms": []})
    assert clips[0]["video"].shape == (4, 40, 60, 3)
    assert (
        "Indexed 7 videos" in command("index", "s3://data/videos", "--cache", root / "cache").stdout
    )


def test_s3_listing_has_pages_and_survives_faults(s3, monkeypatch):
    for number in range(1100):
        s3.put(f"many/{number % 2}/{number}.jpg", b"x")
    with FaultyProxy(s3.endpoint) as proxy:
        proxy.fault = lambda number, path: {1: "503", 3: "reset"}.get(number)
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", proxy.url)
        dataset = framefeed.Dataset({"dataset": {"name": "Images", "root": "s3://data/many"}})
        # Two requests fail, two list the files, and one lists the class folders.
        assert (len(dataset), dataset.classes, proxy.count) == (1100, ["0", "1"], 5)


def test_s3_errors(s3, config, monkeypatch):
    with pytest.raises(FileNotFoundError, match=r"s3://data/none\.mp4: .*404 NoSuchKey"):
        framefeed.VideoReader("s3://data/none.mp4")
    with pytest.raises(FileNotFoundError, match="s3://data/none: there is no such folder"):
        framefeed.Loader(with_dataset(config, root="s3://data/none"))
    loader = framefeed.Loader(
        with_dataset(config, root="s3://data/videos")
        | {"on_error": "skip", "max_error_fraction": 1}
    )
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(PermissionError, match="403 SignatureDoesNotMatch: access is denied"):
        list(loader)


@pytest.mark.parametrize("online", ["true", "false"])
def test_scepters_loaders_read_urls(nginx, root, monkeypatch, online):
    monkeypatch.setenv("DATA_ONLINE", online)
    for name in (
        "LoadImageFromFile",
        "LoadPILImageFromFile",
        "LoadCvImageFromFile",
        "LoadImageFromFileList",
    ):
        load = scepter.TRANSFORMS.build({"NAME": name})
        remote, local = (
            load({"meta": {"prefix": prefix, "img_path": "frames/2.jpg"}})["img"]
            for prefix in (nginx.url, str(root))
        )
        assert type(remote) is type(local)
        assert_array_equal(np.asarray(remote), np.asarray(local))
    remote, local = (
        [clip["video"] for clip in scepter.EasyVideoReader(f"{start}/part.mp4", 2, 1)]
        for start in (nginx.url, root)
    )
    assert len(local) == 4
    assert_array_equal(remote, local)


def test_scepters_file_system(nginx, root, tmp_path, monkeypatch):
    fs, url, content = (
        type(scepter.FS)(),
        f"{nginx.url}/part.mp4?x=1",
        (root / "part.mp4").read_bytes(),
    )
    with fs.get_object(url) as data, fs.get_from(url) as path, open(path, "rb") as file:
        assert data == file.read() == content and path.endswith(".mp4")
    client = fs.get_fs_client(url)
    assert client.get_object_to_local_file(url, tmp_path / "new/copy") == str(tmp_path / "new/copy")
    with pytest.raises(FileNotFoundError), fs.get_from(f"{nginx.url}/none", tmp_path / "none"):
        pass
    assert os.listdir(tmp_path) == ["new"]
    assert (fs.exists(url), fs.size(url), fs.exists(f"{nginx.url}/none")) == (
        True,
        len(content),
        False,
    )
    del fs, client
    assert not os.path.exists(path)

    fs = type(scepter.FS)()
    monkeypatch.chdir(root)
    fs.init_fs_client(scepter.Config(cfg_dict={"NAME": "LocalFs"}, load=False))
    monkeypatch.chdir(tmp_path)
    for name in ("part.mp4", f"file://{root}/part.mp4"):
        with fs.get_from(name) as path:
            assert path == str(root / "part.mp4")
    with pytest.warns(UserWarning, match="replaces"):
        fs.init_fs_client({"NAME": "LocalFs"})
    with pytest.raises(framefeed.ConfigError, match="needs ENDPOINT"):
        fs.init_fs_client({"NAME": "AliyunOssFs"})


def test_httpfs_sets_the_retries(nginx):
    with FaultyProxy(nginx.url) as proxy:
        proxy.fault = lambda number, path: "503"
        run_python(
            """
            import sys, pytest, framefeed
            from framefeed.compat.scepter import FS
            FS.init_fs_client([{"NAME": "HttpFs", "RETRY_TIMES": 0}])
            pytest.raises(OSError, framefeed.read_image, sys.argv[1])
            """,
            f"{proxy.url}/a.jpg",
        )
        assert proxy.count == 1


class Recording(MemoryFileSystem):
    """Stands in for a vendor's file system, and notes the options that it is made with."""

    protocol, cachable, options = ("oss", "hf"), False, None

    def __init__(self, **options):
        super().__init__()
        Recording.options = options

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.partition("://")[2] or path)


def test_other_schemes_go_through_fsspec(root, config):
    memory = fsspec.filesystem("memory")
    for path in [*root.glob("videos/*/*"), *root.glob("frames/*"), root / "long.mp4"]:
        memory.pipe_file(f"/bucket/{path.relative_to(root)}", path.read_bytes())
    assert_same_batches(
        with_dataset(config, root="memory://bucket/videos"),
        with_dataset(config, root=root / "videos"),
    )
    assert len(framefeed.FrameFolderReader("memory://bucket/frames")) == 3
    reader = framefeed.VideoReader("memory://bucket/long.mp4")
    memory.pipe_file("/bucket/long.mp4", (root / "long.mp4").read_bytes())
    with pytest.raises(framefeed.FileError, match="it changed"):
        reader.get_batch(FRAMES)
    with pytest.raises(FileNotFoundError, match="memory://bucket/none: there is no such file"):
        framefeed.read_image("memory://bucket/none")
    with pytest.raises(framefeed.FileError, match="nowhere:// needs fsspec and a package"):
        framefeed.read_image("nowhere://a")

    for scheme in Recording.protocol:
        fsspec.register_implementation(scheme, Recording, clobber=True)
    fs = type(scepter.FS)()
    for prefix in ("", "frames/"):
        fs.init_fs_client(
            {
                "NAME": "AliyunOssFs",
                "ENDPOINT": "e",
                "BUCKET": "bucket",
                "OSS_AK": prefix,
                "OSS_SK": "s",
                "PREFIX": prefix,
            }
        )
    assert framefeed.image_size("oss://bucket/frames/1.jpg") == (40, 60)
    assert Recording.options == {"endpoint": "e", "key": "frames/", "secret": "s"}
    assert fs.isdir("oss://bucket/videos") and Recording.options["key"] == ""
    memory.pipe_file("/org/repo@v1/sub/file", b"content")
    fs.init_fs_client({"NAME": "HuggingfaceFs"})
    with fs.get_object("hf://org/repo:v1@sub/file") as data:
        assert data == b"content"


def test_fsspec_is_asked_for_info_once_a_read(root):
    calls = []

    class Counting(MemoryFileSystem):
        protocol, cachable = "counted", False

        def info(self, path, **options):
            calls.append("info")
            return {"type": "file", "size": (root / "long.mp4").stat().st_size, "etag": "1"}

        def cat_file(self, path, start, end):
            calls.append("read")
            return (root / "long.mp4").read_bytes()[start:end]

    fsspec.register_implementation("counted", Counting, clobber=True)
    assert_reads_long_video("counted://long.mp4", root)
    assert calls.count("info") == calls.count("read") > 1


@pytest.mark.parametrize("passes_options_on", [False, True])
def test_a_file_system_without_cat_file_reads_nothing_ahead(root, passes_options_on):
    data, fetched = (root / "long.mp4").read_bytes(), []

    class File(fsspec.spec.AbstractBufferedFile):
        def _fetch_range(self, start, end):
            fetched.append(len(data[start:end]))
            return data[start:end]

    class Buffered(fsspec.AbstractFileSystem):
        protocol, cachable = "buffered", False

        def info(self, path, **options):
            return {"type": "file", "size": len(data), "etag": str(passes_options_on)}

        def _open(self, path, **options):
            return File(self, path, **(options if passes_options_on else {}))

    fsspec.register_implementation("buffered", Buffered, clobber=True)
    assert_reads_long_video("buffered://long.mp4", root)
    # This is the bound for the same clip over HTTP. fsspec's own read-ahead is 5 MiB.
    assert 0 < sum(fetched) < 0.02 * len(data) + 1e6
