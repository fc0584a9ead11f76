"""Lists as they ship."""

import collections
import json
import shutil

import numpy as np
import pytest

import framefeed

SAMPLER = {"name": "Strided", "num_frames": 2}


def clips(**keys):
    return framefeed.Dataset({"dataset": {"name": "VideoClips", "sampler": SAMPLER} | keys})


@pytest.fixture
def rows(videos):
    return [
        {
            "file_name": videos / "dog/3.mkv",
            "label": "dog",
            "score": 0.1,
            "year": 2020,
            "text": "é",
        },
        {"file_name": videos / "cat/0.mp4", "label": "cat", "score": 2.0, "year": 7, "text": None},
    ]


def as_text(rows):
    return [row | {"file_name": str(row["file_name"])} for row in rows]


def write_jsonl(rows, folder):
    (folder / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in as_text(rows)))
    return folder / "a.jsonl"


def write_parquet(rows, folder):
    pytest.importorskip("pandas").DataFrame(as_text(rows)).to_parquet(folder / "a.parquet")
    return folder / "a.parquet"


FORMS = {
    "dicts": lambda rows, _: rows,
    "generator": lambda rows, _: (row for row in rows),
    "named tuples": lambda rows, _: [collections.namedtuple("Row", row)(**row) for row in rows],
    "columns": lambda rows, _: {key: np.array([row[key] for row in rows]) for key in rows[0]},
    "pandas": lambda rows, _: pytest.importorskip("pandas").DataFrame(rows, index=[9, 4]),
    "polars": lambda rows, _: pytest.importorskip("polars").DataFrame(as_text(rows)),
    "arrow": lambda rows, _: pytest.importorskip("pyarrow").Table.from_pylist(as_text(rows)),
    "jsonl": write_jsonl,
    "parquet": write_parquet,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_samples(rows, tmp_path, form):
    dataset = clips(list=FORMS[form](rows, tmp_path))
    assert dataset.paths == [str(row["file_name"]) for row in rows]
    assert (dataset.classes, dataset.labels.tolist()) == (["cat", "dog"], [1, 0])
    metas = [[sample["meta"][key] for key in ("score", "year", "text")] for sample in dataset]
    assert repr(metas) == "[[0.1, 2020, 'é'], [2.0, 7, '']]"


def test_plain_rows_start_at_the_working_folder(videos, monkeypatch):
    monkeypatch.chdir(videos)
    assert clips(list=[("cat/0.mp4", 3)])[0]["label"] == 3
    assert clips(list=["cat/0.mp4"]).paths == [str(videos / "cat/0.mp4")]
    assert clips(list=[(4, "0.mp4")], columns=["label", "path"], root="cat")[0]["label"] == 4
    for table, message in [
        ([{"path": "a.mp4"}, {"label": 1}], "list: row 2: the path is missing"),
        ({"path": ["a.mp4"], "label": []}, "differ in length"),
        ([], "lists no video"),
        (7, "not int"),
    ]:
        with pytest.raises(framefeed.ConfigError, match=message):
            clips(list=table)


def test_kinetics_own_list(clip, tmp_path):
    shutil.copy(clip, tmp_path / "-abc_000417_000427.mp4")
    (tmp_path / "train.csv").write_text(
        "label,youtube_id,time_start,time_end,split\nair drumming,-abc,417,427,train\n"
    )
    template = "{youtube_id}_{time_start:06d}_{time_end:06d}.mp4"
    dataset = clips(list=tmp_path / "train.csv", path_template=template)
    assert (dataset.classes, dataset[0]["video"].shape) == (["air drumming"], (2, 64, 96, 3))


def test_something_somethings_own_list(clip, tmp_path):
    shutil.copy(clip, tmp_path / "78687.webm")
    row = {"id": "78687", "label": "holding a potato", "template": "Holding [something]"}
    (tmp_path / "train.json").write_text(
        json.dumps([row | {"placeholders": ["a potato"]}], indent=0)
    )
    (tmp_path / "labels.json").write_text(
        '{"Approaching something": "0", "Holding something": "1"}'
    )
    sample = clips(
        list=tmp_path / "train.json",
        path_template="{id}.webm",
        columns={"label": "template"},
        classes_file=tmp_path / "labels.json",
    )[0]
    assert (sample["label"], sample["meta"]["label"]) == (1, "holding a potato")
