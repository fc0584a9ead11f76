import io
import tarfile

import numpy as np
import pytest
from conftest import assert_same_batches, command, photo
from numpy.testing import assert_array_equal
from PIL import Image
from servers import MockServer, isolated

import framefeed


def write_shard(path, members):
    with tarfile.open(path, "w") as shard:
        for name, data in members.items() if isinstance(members, dict) else members:
            info = tarfile.TarInfo(name)
            info.size = len(data)
            shard.addfile(info, io.BytesIO(data))
    return path


def png(seed):
    file = io.BytesIO()
    Image.fromarray(photo(8, 9, seed)).save(file, "PNG")
    return file.getvalue()


def images(shards, **keys):
    return framefeed.Dataset({"dataset": {"name": "Images", "shards": shards} | keys})


def test_members_are_grouped_by_their_keys(tmp_path):
    for shard in (9, 10):
        members = {}
        for n in (2 * shard, 2 * shard + 1):
            members |= {
                f"v1.0/{n}.txt": f"café {n}\n".encode(),
                f"v1.0/{n}.left.png": png(n),
                f"v1.0/{n}.cls": b"%d\n" % n,
                f"v1.0/{n}.json": b"{}",
            }
        write_shard(tmp_path / f"train-{shard:03}.tar", members | {"README": b""})
    for shards in (tmp_path / "train-{009..010}.tar", tmp_path, sorted(tmp_path.iterdir())):
        samples = list(images(shards))
        assert [(s["label"], s["meta"]["txt"], s["meta"]["json"]) for s in samples] == [
            (n, f"café {n}", "{}") for n in range(18, 22)
        ]
        assert_array_equal([s["image"] for s in samples], [photo(8, 9, n) for n in range(18, 22)])


def test_members_with_dots_in_their_names_keep_their_labels_and_captions(tmp_path):
    names = ["cat.1", "cat.2", "take.v1.5"]
    members = {f"{name}.png": png(0) for name in names}
    members |= {f"{name}.cls": b"%d" % label for label, name in enumerate(names)}
    members |= {f"{name}.txt": name.encode() for name in names}
    members |= {"x.png": png(0), "x.label.cls": b"3", "x.en.txt": b"hat", "x.de.txt": b"Hut"}
    *dotted, last = images(write_shard(tmp_path / "a.tar", members))
    assert [(s["label"], s["meta"]["txt"]) for s in dotted] == list(enumerate(names))
    assert (last["label"], last["meta"]["en.txt"], last["meta"]["de.txt"]) == (3, "hat", "Hut")
    rivals = {"x.png": png(0), "x.fine.cls": b"1", "x.coarse.cls": b"2"}
    with pytest.raises(framefeed.Error, match="several labels"):
        images(write_shard(tmp_path / "b.tar", rivals))[0]


def test_videos_in_shards_give_the_clips_of_their_files(config, videos, tmp_path):
    members = {}
    for path in sorted(videos.glob("*/*")):
        members |= {path.name: path.read_bytes(), f"{path.stem}.cls": path.parent.name.encode()}
    dataset = {
        "name": "VideoClips",
        "shards": write_shard(tmp_path / "0.tar", members),
        "classes": ["cat", "dog"],
        "sampler": config["dataset"]["sampler"],
    }
    assert_same_batches(config | {"dataset": dataset}, config)
    assert_array_equal(
        framefeed.VideoReader(tmp_path / "0.tar/1.mkv")[9],
        framefeed.VideoReader(videos / "cat/1.mkv")[9],
    )


def test_mistakes_are_named(tmp_path):
    shard = write_shard(tmp_path / "0.tar", {"a.png": png(0), "a.mask.png": png(1)})
    with pytest.raises(
        framefeed.ConfigError, match=r"0\.tar: 'a.mask.png' and 'a.png' belong to one sample"
    ):
        images(shard)
    write_shard(shard, {"a.png": png(0), "a.cls": b"cat", "b.png": png(1)})
    with pytest.raises(framefeed.ConfigError, match=r"a\.png: its \.cls member holds 'cat'"):
        images(shard)[0]
    assert images(shard)[1]["label"] == np.int64(-1)
    for shards, message in {
        "{0..1}.tar": r"1\.tar: No such file",
        "{0,1}.tar": r"1\.tar: No such file",
        "{0..1.tar": "'{' is never closed",
        "0.{tar,tgz}": "plain tar files",
        "0.tar.gz": "plain tar files",
        "{0..9999}{0..9999}.tar": "more than the limit",
    }.items():
        with pytest.raises(framefeed.Error, match=message):
            images(tmp_path / shards)
    with pytest.raises(framefeed.ConfigError, match="or else shards"):
        images(shard, root=tmp_path)


def test_a_doubled_slash_does_not_lead_out_of_the_archive(tmp_path):
    outside = tmp_path / "outside.png"
    outside.write_bytes(png(0))
    shard = write_shard(tmp_path / "a.tar", {f"train/{outside}": png(1)})
    with pytest.raises(framefeed.ConfigError, match=r"outside\.png' follows a doubled slash"):
        framefeed.Dataset({"dataset": {"name": "Images", "root": shard / "train"}})


def test_webdatasets_rules(tmp_path):
    members = [
        ("__meta__/logo.png", png(9)),
        ("x.PNG", png(0)),
        ("x.CLS", b"4"),
        ("y.png", png(1)),
        ("y.cls", b"5"),
    ]
    members += [("x.cls", b"6"), ("x.PNG", png(2)), ("z.png", png(3)), ("x.jpg", png(4))]
    samples = images(write_shard(tmp_path / "a.tar", members))
    found = {
        int(sample["label"]) * 10 + seed
        for sample in samples
        for seed in range(10)
        if (sample["image"] == photo(8, 9, seed)).all()
    }
    assert (len(samples), found) == (5, {40, 51, 62, -10 + 3, -10 + 4})


def test_a_zeroed_header_does_not_end_a_shard(tmp_path):
    path = write_shard(tmp_path / "a.tar", {"0.png": png(0), "0.cls": b"1", "1.png": png(1)})
    with tarfile.open(path) as shard:
        at = shard.getmember("0.cls").offset
    data = path.read_bytes()
    path.write_bytes(data[:at] + bytes(512) + data[at + 512 :])
    with pytest.raises(framefeed.DecodeError, match=f"a.tar: .* zeros at byte {at}"):
        images(path)


@pytest.mark.parametrize("folder", ["{run}", "{0..1}"])
def test_braces_in_a_folders_name_are_no_range(tmp_path, folder):
    (tmp_path / folder).mkdir()
    for number in range(2):
        write_shard(tmp_path / folder / f"{number}.tar", {"0.png": png(0)})
    (tmp_path / folder / "job.yaml").write_text("dataset: {name: Images, shards: '{0..1}.tar'}")
    assert len(framefeed.Dataset(tmp_path / folder / "job.yaml")) == 2


def labels_in(config):
    return [int(sample["label"]) for sample in framefeed.Dataset(config)]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("a/{2,0}.tar", [2, 0]),
        ("a/{2..0}.tar", [2, 1, 0]),
        ("{b::c,a}/{0..2..2}.tar", [3, 5, 0, 2]),
        ("{b::c,a}", [3, 4, 5, 0, 1, 2]),
        ("a/1.tar::b::c/{0,2}.tar::a/*", [1, 3, 5, 0, 1, 2]),
        ("a/{1.tar,2.tar}::a/0.tar::", [1, 2, 0]),
    ],
)
def test_braces_and_joined_names_start_from_the_configs_folder(tmp_path, pattern, expected):
    for label in range(6):
        folder = tmp_path / ("a", "b::c")[label // 3]
        folder.mkdir(exist_ok=True)
        write_shard(folder / f"{label % 3}.tar", {"x.png": png(0), "x.cls": b"%d" % label})
    (tmp_path / "job.yaml").write_text(f"dataset: {{name: Images, shards: '{pattern}'}}")
    assert labels_in(tmp_path / "job.yaml") == expected


@isolated
def test_joined_urls_keep_their_own_queries(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    for label in range(3):
        write_shard(tmp_path / f"{label}.tar", {"x.png": png(0), "x.cls": b"%d" % label})
    with MockServer(tmp_path) as server:
        shards = f"{{2,1}}.tar::{server.url}/0.tar?own::1.tar"
        (tmp_path / "job.yaml").write_text(f"dataset: {{name: Images, shards: '{shards}'}}")
        assert labels_in(f"{server.url}/job.yaml?shared") == [2, 1, 0, 1]
        paths = {request.path for request in server.requests}
    assert paths == {"/job.yaml?shared", "/2.tar", "/1.tar", "/0.tar?own"}


def test_shards_without_samples_are_left_out_unless_all_are(tmp_path, capfd):
    contents = [{}, {"a.png": png(0)}, {"__meta__/a.png": png(1), "b.txt": b""}, {"b.png": png(2)}]
    for number, members in enumerate(contents):
        write_shard(tmp_path / f"{number}.tar", members)
    for _ in range(2):  # The second time reads the saved tables.
        dataset = images(tmp_path / "{0..3}.tar", index_cache=tmp_path / "tables")
        assert_array_equal(
            [sample["image"] for sample in dataset], [photo(8, 9, 0), photo(8, 9, 2)]
        )
    assert "0.tar: there is no image in it; shards that give no sample: 2 of 4" in (
        capfd.readouterr().err
    )
    with pytest.raises(framefeed.ConfigError, match="no image in it, nor in any other shard"):
        images(tmp_path / "{0,2}.tar")
    indexed = command("index", tmp_path / "{0..3}.tar", "--cache", tmp_path / "tables")
    assert indexed.returncode == 0 and "4 tar files" in indexed.stdout
    # A file without any bytes is a failed download, and WebDataset refuses it too.
    (tmp_path / "0.tar").write_bytes(b"")
    with pytest.raises(framefeed.DecodeError, match=r"0\.tar"):
        images(tmp_path / "{0..3}.tar")
