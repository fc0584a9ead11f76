"""Tables that hold their media, a folder's metadata, and patterns."""

import datetime
import decimal
import io
import json
import os
import pickle
import tarfile

import numpy as np
import pytest
from conftest import assert_same_batches, photo, run_python
from peers import needs_peers, peer
from PIL import Image
from servers import MockServer, isolated

import framefeed

pa, pq, polars = peer("pyarrow"), peer("pyarrow.parquet"), peer("polars")

CLASSES = ["tabby", "3", "beagle"]
COUNT = 24


def pixels(number):
    """Flat rows make Snappy copy, and grain makes it store bytes as they are."""
    picture = photo(96, 128, number)
    picture[: number * 3] = number
    return picture


def encoded(number, kind="BMP"):
    file = io.BytesIO()
    Image.fromarray(pixels(number)).save(file, kind)
    return file.getvalue()


def described(columns, **features):
    return pa.table(columns, metadata={"huggingface": json.dumps({"info": {"features": features}})})


def class_label(names=CLASSES):
    return {"names": names, "_type": "ClassLabel"}


def table(numbers=range(COUNT)):
    columns = {
        "image": [
            {"bytes": encoded(n), "path": f"a/{n} é.bmp" if n % 2 else None} for n in numbers
        ],
        "label": [n % 3 for n in numbers],
        "number": list(numbers),
    }
    return described(columns, image={"_type": "Image"}, label=class_label())


def write(content, path="train.parquet", **options):
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    pq.write_table(content, path, **options)
    return path


def config(rows, **keys):
    return {"dataset": {"name": "Images", "list": rows} | keys}


def images(rows, **keys):
    return framefeed.Dataset(config(rows, **keys))


def assert_holds(dataset, numbers=range(COUNT)):
    assert (len(dataset), dataset.classes) == (len(numbers), CLASSES)
    for index in np.random.default_rng(0).permutation(len(numbers)):
        sample, number = dataset[index], numbers[index]
        np.testing.assert_array_equal(sample["image"], pixels(number))
        assert (sample["label"], sample["meta"]["number"]) == (number % 3, number)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


SMALL_PAGES = {"write_batch_size": 2, "data_page_size": 100_000}
LAYOUTS = {
    "defaults": {},
    "row groups": {"row_group_size": 5},
    "a full dictionary": SMALL_PAGES | {"dictionary_pagesize_limit": 200_000},
    "a page index": SMALL_PAGES | {"dictionary_pagesize_limit": 1, "write_page_index": True},
    "plain": SMALL_PAGES | {"use_dictionary": False, "write_page_index": True},
    "version 2": SMALL_PAGES | {"data_page_version": "2.0", "dictionary_pagesize_limit": 200_000},
    "version 1": SMALL_PAGES | {"data_page_version": "1.0", "dictionary_pagesize_limit": 200_000},
    "the oldest": {"version": "1.0", "data_page_version": "1.0", "write_statistics": False},
}


@pytest.mark.parametrize("compression", ["snappy", "none", "zstd", "gzip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_each_rows_own_image(layout, compression):
    numbers = [*range(12), 3, 3, 11, *range(12, 16)]
    assert_holds(images(write(table(numbers), compression=compression, **LAYOUTS[layout])), numbers)


def test_files_that_polars_writes():
    for compression in ("zstd", "snappy"):
        polars.from_arrow(table()).write_parquet("a.parquet", compression=compression)
        for number, sample in enumerate(images("a.parquet")):
            np.testing.assert_array_equal(sample["image"], pixels(number))


def test_a_binary_column_holds_files_or_paths():
    tiny = io.BytesIO()
    Image.new("RGB", (2, 2), "blue").save(tiny, "PNG")
    Image.new("RGB", (2, 2), "blue").save("a.png")
    for name, cell in (("jpg", tiny.getvalue()), ("path", b"a.png")):
        content = pa.table({name: [cell]})
        for rows in (content, write(content), polars.from_arrow(content), content.to_pandas()):
            assert images(rows)[0]["image"][0, 0].tolist() == [0, 0, 255]


@pytest.mark.parametrize(
    "options", [{}, {"write_statistics": False, "data_page_version": "1.0"}, None]
)
def test_a_row_without_bytes_names_a_file_or_is_a_bad_sample(options):
    Image.fromarray(pixels(1)).save("b.png")
    cells = [{"bytes": encoded(0), "path": "b.png"}, {"bytes": None, "path": "b.png"}, None]
    content = pa.table({"image": cells})
    dataset = images(content if options is None else write(content, **options))
    for number in range(2):
        np.testing.assert_array_equal(dataset[number]["image"], pixels(number))
    with pytest.raises(framefeed.MissingFileError, match=r"image/2.*its cell is empty"):
        dataset[2]


def test_a_cells_path_opens_anywhere(tmp_path):
    paths = images(write(table())).paths
    assert paths[:2] == [f"{tmp_path}/train.parquet/image/{end}" for end in ("0", "1/1 é.bmp")]
    np.testing.assert_array_equal(framefeed.read_image(paths[1]), pixels(1))
    for end, message in (("image/24", "no such row"), ("label/0", "no such column")):
        with pytest.raises(framefeed.MissingFileError, match=message):
            framefeed.read_image(f"train.parquet/{end}")


@pytest.mark.parametrize("form", ["parquet", "zstd", "arrow"])
def test_videos_give_the_clips_of_their_files(videos, form):
    files = sorted(videos.glob("*/*"))
    cells = [
        {"bytes": f.read_bytes(), "path": f.name if n % 3 else None} for n, f in enumerate(files)
    ]
    columns = {"clip": cells, "label": [0] * 3 + [1] * 3, "poster": [{"bytes": encoded(0)}] * 6}
    rows = described(columns, clip={"_type": "Video"}, poster={"_type": "Image"})
    if form != "arrow":
        rows = write(rows, compression=form.replace("parquet", "snappy"))
    clips = {"name": "VideoClips", "sampler": {"name": "Strided", "num_frames": 4, "fps": 10}}
    expected = {"dataset": clips | {"root": videos}, "batch_size": 2, "shuffle": True}
    for cache in ({}, {"cache": {"folder": "cache"}}):
        assert_same_batches(expected | cache | {"dataset": clips | {"list": rows}}, expected)


def test_tables_in_memory():
    chunked = pa.concat_tables([table(range(5)), table(range(5, COUNT))])
    assert_holds(images(chunked))
    assert_holds(images(chunked.slice(3, 9)), range(3, 12))
    assert_holds(images(chunked.to_reader()))
    assert_holds(pickle.loads(pickle.dumps(images(chunked))))


def test_two_tables_in_a_mix_keep_their_own_cells():
    parts = [config(table(numbers)) for numbers in (range(3), range(3, 6))]
    assert_holds(framefeed.Dataset({"dataset": {"name": "Mix", "parts": parts}}), range(6))


def test_cells_reach_meta_as_python_prints_them():
    moment = datetime.datetime(1969, 2, 28, 23, 4, 5, 600)
    values = {
        "small": pa.array([-3], pa.int8()),
        "large": pa.array([2**64 - 1], pa.uint64()),
        "single": pa.array([0.1], pa.float32()),
        "half": pa.array(np.array([-1.5], np.float16)),
        "flag": [True],
        "word": pa.array(["é"]).dictionary_encode(),
        "view": pa.array(["longer than twelve bytes"], pa.string_view()),
        "price": [decimal.Decimal("-0.050")],
        "day": [moment.date()],
        "moment": [moment],
        "clock": [moment.time()],
        "lasted": [datetime.timedelta(seconds=75.5)],
        "nested": [{"boxes": [[1.0, 1e-7], []], "name": 'a "b"', "crowd": False, "id": None}],
        "pair": pa.array([[1, 2]], pa.list_(pa.int16(), 2)),
    }
    single = pa.table(values | {"path": ["a.png"]})
    nulls = pa.table({"path": ["a.png"]})
    content = pa.concat_tables([nulls, single, nulls], promote_options="default").combine_chunks()
    expected = {name: cells[0] for name, cells in single.drop_columns("path").to_pydict().items()}
    for name, value in expected.items():
        if isinstance(value, dict | list):
            expected[name] = json.dumps(value)
        elif not isinstance(value, int | float) or name == "large":
            expected[name] = str(value)
    for rows in (content.slice(1), write(content.slice(1))):
        found, blank = (sample["meta"] for sample in images(rows, load=False))
        assert {name: found[name] for name in expected} == expected
        assert {blank[name] for name in expected} == {""}


def test_declared_classes():
    def labels(label, feature=None, name="label", **keys):
        columns = {"image": [encoded(0)] * len(label), name: label}
        dataset = images(write(described(columns, **{name: feature or class_label()})), **keys)
        return (
            dataset.classes,
            dataset.labels.tolist(),
            dataset[0].get("labels", np.array([])).tolist(),
        )

    for name in ("label", "labels", "scene"):
        assert labels([2, -1], name=name) == (CLASSES, [2, -1], [])
    assert labels([0, 1], class_label(["1", "0"])) == (["1", "0"], [0, 1], [])
    assert labels([2, 0], classes=["beagle", "tabby"]) == (["beagle", "tabby"], [0, 1], [])
    assert labels([2, 0], classes=["a", "b", "c"]) == (["a", "b", "c"], [2, 0], [])
    for several in ([class_label()], {"feature": class_label(), "_type": "List"}):
        assert labels([[2, 0], []], several) == (CLASSES, [2, -1], [1, 0, 1])
    with pytest.raises(framefeed.ConfigError, match="'3' is not among `classes`"):
        labels([1], classes=["beagle", "tabby"])
    with pytest.raises(framefeed.ConfigError, match="the label 3, but names only 3"):
        labels([3])


def test_rival_columns_need_a_choice():
    files = [{"bytes": encoded(n), "path": None} for n in range(2)]
    rows = described(
        {"before": files[:1], "after": files[1:], "fine": [2], "coarse": [0]},
        fine=class_label(),
        coarse=class_label(["animal"]),
    )
    with pytest.raises(framefeed.ConfigError, match=r"before, after; .*\{path: before\}"):
        images(rows)
    with pytest.raises(framefeed.ConfigError, match=r"fine, coarse; .*\{label: fine\}"):
        images(rows, columns={"path": "after"})
    dataset = images(write(rows), columns={"path": "after", "label": "coarse"})
    assert (dataset.classes, dataset[0]["meta"]["fine"]) == (["animal"], 2)
    np.testing.assert_array_equal(dataset[0]["image"], pixels(1))


def test_masks_called_label_are_no_classes():
    files = [{"bytes": encoded(n), "path": None} for n in range(2)]
    rows = pa.table({"file_name": ["x.png"], "image": files[:1], "label": files[1:]})
    sample = images(write(rows))[0]
    assert (sample["label"], sample["meta"]["file_name"]) == (-1, "x.png")
    np.testing.assert_array_equal(framefeed.read_image(sample["meta"]["label"]), pixels(1))


def write_parts(folder="data"):
    for part in range(3):
        content = table(range(part * 8, part * 8 + 8))
        if part == 1:
            content = content.select(["number", "label", "image"])
        write(content, f"{folder}/train-{part + 9}-of-3.parquet", row_group_size=3)


def test_patterns(capfd):
    write_parts("[v1]/data")
    write(table([0]), "[v1]/data/test-0-of-1.parquet")
    for pattern in (
        "data/train-*.parquet",
        "data/train-{9..11}-of-3.parquet",
        "**/tr?in*",
        "*/tr*",
    ):
        assert_holds(images(f"[v1]/{pattern}"))
    assert capfd.readouterr().err == ""
    assert len(images("[v1]/data/*.parquet")) == COUNT + 1
    assert "files of several splits" in capfd.readouterr().err
    with pytest.raises(framefeed.MissingFileError, match="no file matches"):
        images("[v1]/data/val-*.parquet")
    with pytest.raises(framefeed.ConfigError, match="name its Parquet files in `list`"):
        framefeed.Dataset({"dataset": {"name": "Images", "root": "[v1]"}})


def test_the_files_of_a_pattern_and_the_splits_must_agree():
    write_parts()
    other = described({"image": [encoded(0)], "label": [0]}, label=class_label(CLASSES[::-1]))
    write(other, "data/validation-0.parquet")
    with pytest.raises(framefeed.ConfigError, match=r"would be 'beagle'.*train-\*"):
        images("data/validation-*.parquet")
    assert images("data/validation-*.parquet", classes="data/train-*.parquet").labels == [2]
    write(other, "data/train-12.parquet")
    with pytest.raises(framefeed.ConfigError, match=r"train-12\.parquet: its classes differ"):
        images("data/train-*.parquet")
    write(table([0]).drop_columns("label"), "data/train-12.parquet")
    with pytest.raises(framefeed.ConfigError, match=r"train-12\.parquet: its columns .* differ"):
        images("data/train-*.parquet")


def test_each_list_of_a_pattern_starts_its_paths_beside_it(tmp_path):
    for folder, text in (("a", "path,label\n1.png,dog\n"), ("b", "label;path\ncat;1.png\n")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "list.csv").write_text(text)
    dataset = images("*/list.csv")
    assert dataset.paths == [f"{tmp_path}/a/1.png", f"{tmp_path}/b/1.png"]
    assert dataset.labels.tolist() == [1, 0]
    assert images("*/list.csv", root="/c").paths == ["/c/1.png"] * 2


def test_shards_by_pattern(tmp_path):
    for name in ("train-2", "train-10", "val-0"):
        Image.new("RGB", (2, 2)).save(f"{name}.png")
        with tarfile.open(f"{name}.tar", "w") as shard:
            shard.add(f"{name}.png")
    for pattern in ("train-*.tar", "train-*", "**/t*-[0-9]*.tar"):
        dataset = framefeed.Dataset({"dataset": {"name": "Images", "shards": pattern}})
        assert dataset.paths == [f"{tmp_path}/train-{n}.tar/train-{n}.png" for n in (2, 10)]


def numbers_of(loader):
    return [meta["number"] for batch in loader for meta in batch["meta"]]


def test_a_shuffled_sample_costs_about_its_own_bytes():
    keys = {"batch_size": 4, "shuffle": True}
    shuffled = config(write(table(range(200))), index_cache="index") | keys
    size = os.path.getsize("train.parquet")
    first = framefeed.Loader(shuffled)
    assert sorted(numbers_of(first)) == list(range(200))
    assert first.stats()["bytes_read"] < 2.5 * size
    # Another process has no blocks in memory, and finds the page's index saved.
    code = """
        import framefeed, json, sys
        loader = framefeed.Loader(json.loads(sys.argv[1]))
        assert len(list(loader)) == 2
        print(int(loader.stats()["bytes_read"]))
    """
    few = shuffled | {"world_size": 25, "rank": 0}
    assert int(run_python(code, json.dumps(few))) < 8 * 2 * 65536


@pytest.mark.parametrize("form", ["parquet", "arrow"])
def test_ranks_states_and_the_cache(form):
    def rows(numbers=range(COUNT)):
        return table(numbers) if form == "arrow" else write(table(numbers), f"{numbers[0]}.parquet")

    keys = {"batch_size": 4, "shuffle": True, "cache": {"folder": "cache"}}
    shuffled = config(rows()) | keys
    ranks = [numbers_of(framefeed.Loader(shuffled | {"world_size": 2, "rank": r})) for r in (0, 1)]
    assert sorted(ranks[0] + ranks[1]) == list(range(COUNT))

    loader = framefeed.Loader(shuffled)
    batches = iter(loader)
    next(batches)
    state, rest = loader.state_dict(), numbers_of(batches)
    assert (loader.stats()["cache_hits"] >= COUNT, loader.stats()["cache_misses"]) == (True, 0)
    assert_holds(pickle.loads(pickle.dumps(loader.dataset)))
    resumed = framefeed.Loader(config(rows()) | keys)
    resumed.load_state_dict(state)
    assert numbers_of(resumed) == rest

    other = framefeed.Loader(config(rows(range(1, COUNT + 1))) | keys)
    assert_holds(other.dataset, range(1, COUNT + 1))
    with pytest.raises(framefeed.ConfigError):
        other.load_state_dict(state)


@isolated
def test_remote_files_are_read_by_ranges(tmp_path):
    write_parts()
    with MockServer(tmp_path) as server:
        assert_holds(
            dataset := images(f"{server.url}/data/train-{{9..11}}-of-3.parquet?sig=s3cret")
        )
        assert dataset.paths[1] == f"{server.url}/data/train-9-of-3.parquet/image/1/1%20%C3%A9.bmp"
        with pytest.raises(framefeed.ConfigError, match="HTTP lists no files"):
            images(f"{server.url}/data/train-*.parquet")
        write(table(range(100)))
        server.intercept = lambda _: (403, {}, b"") if len(server.requests) > 2 else None
        server.requests.clear()
        with pytest.raises(framefeed.FileAccessError):
            images(f"{server.url}/train.parquet")[0]


def test_a_pattern_on_a_file_system_that_lists():
    write_parts()
    pytest.importorskip("fsspec").filesystem("memory").put("data", "tables", recursive=True)
    assert_holds(images("memory://tables/train-*.parquet"))


def test_what_cannot_be_read_is_named():
    delta = {"use_dictionary": False, "column_encoding": {"image.bytes": "DELTA_BYTE_ARRAY"}}
    for path, options, message in [
        ("a.parquet", {"compression": "lz4"}, "LZ4.*write it again"),
        ("b.parquet", delta, "DELTA.*write it again"),
        ("c.bin", {}, r"must end in \.parquet"),
    ]:
        with pytest.raises(framefeed.ConfigError, match=message):
            images(write(table([0]), path, **options))
    os.truncate(write(table([0])), 9000)
    with pytest.raises(framefeed.Error, match="cut short"):
        images("train.parquet")
    dataset = images(write(table([0, 1])))
    write(table([5, 6]))
    with pytest.raises(framefeed.FileError, match="replaced after its rows were listed"):
        dataset[0]


@needs_peers
def test_pyarrow_is_needed_only_for_parquet():
    write(table([0]))
    Image.new("RGB", (2, 2)).save("a.png")
    code = """
        import sys
        sys.modules["pyarrow"] = None
        import framefeed, polars
        for rows in (polars.DataFrame({"image": [open("a.png", "rb").read()]}), "train.parquet"):
            config = {"dataset": {"name": "Images", "list": rows}}
            try:
                print(framefeed.Dataset(config)[0]["image"].shape)
            except framefeed.ConfigError as error:
                print("pip install pyarrow" in str(error))
    """
    assert run_python(code) == "(2, 2, 3)\nTrue\n"


def write_metadata(folder, form, rows):
    for row in rows:
        (folder / row["file_name"]).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (2, 2)).save(folder / row["file_name"])
    if form == "parquet":
        write(pa.Table.from_pylist(rows), f"{folder}/metadata.parquet")
        return
    lines = [",".join(rows[0]), *(",".join(row.values()) for row in rows)]
    text = "\n".join(lines if form == "csv" else map(json.dumps, rows))
    (folder / f"metadata.{form}").write_text(text)


def folder(root, **keys):
    return framefeed.Dataset({"dataset": {"name": "Images", "root": root} | keys})


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_a_folders_metadata_gives_its_samples(tmp_path, form, capfd):
    rows = [
        {"file_name": "./images/b.png", "text": "a dog", "kind": "dog", "path": "elsewhere"},
        {"file_name": "a.png", "text": "a cat", "kind": "cat", "path": "elsewhere"},
    ]
    write_metadata(tmp_path / "set", form, rows)
    assert [(s["label"], s["meta"]["text"]) for s in folder("set")] == [
        (-1, "a dog"),
        (-1, "a cat"),
    ]
    dataset = folder("set", columns={"label": "kind"})
    assert (dataset.classes, dataset.labels.tolist()) == (["cat", "dog"], [1, 0])
    assert dataset.paths == [f"{tmp_path}/set/images/b.png", f"{tmp_path}/set/a.png"]
    assert capfd.readouterr().err == ""
    Image.new("RGB", (2, 2)).save("set/c.png")
    assert len(folder("set")) == 2
    assert "c.png: the folder's metadata does not name it" in capfd.readouterr().err


def test_splits_with_metadata_number_their_classes_alike(tmp_path):
    for split, names in (("train", ["cat", "dog", "fox"]), ("test", ["cat", "fox"])):
        write_metadata(
            tmp_path / split, "csv", [{"file_name": f"{n}.png", "label": n} for n in names]
        )
    with pytest.raises(framefeed.ConfigError, match=r"not as classes: test, train; set `root`"):
        folder(tmp_path)
    with pytest.raises(framefeed.ConfigError, match="would be 'fox'"):
        folder("test")
    assert folder("test", classes="train").labels.tolist() == [0, 2]
