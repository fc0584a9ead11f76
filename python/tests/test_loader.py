import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import mean_error, oracle_rgb
from numpy.testing import assert_array_equal
from peers import peer

import framefeed

torch = peer("torch")
functional = peer("torchvision.transforms.v2.functional")


def test_batches_match_ffmpeg_followed_by_torchvision(config, tmp_path):
    mean, std = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
    config["transforms"] = [
        {"name": "Resize", "size": 40},
        {"name": "CenterCrop", "size": 33},
        {"name": "RandomHorizontalFlip", "p": 1},
        {"name": "VideoToTensor"},
        {"name": "Normalize", "mean": mean, "std": std},
    ]
    (tmp_path / "clips.json").write_text(json.dumps(config))
    loader = framefeed.Loader(tmp_path / "clips.json")
    assert (len(loader), loader.dataset.classes) == (3, ["cat", "dog"])
    batches = list(loader)
    assert [batch["label"].tolist() for batch in batches] == [[0, 0], [0, 1], [1, 1]]
    for batch in batches:
        assert (batch["video"].dtype, batch["video"].shape) == (np.float32, (2, 3, 4, 33, 33))
        assert torch.from_dlpack(batch["video"]).data_ptr() == batch["video"].ctypes.data
        for video, indices, meta in zip(
            batch["video"], batch["frame_indices"], batch["meta"], strict=True
        ):
            frames = torch.tensor(oracle_rgb(meta["video_path"])[indices]).permute(0, 3, 1, 2) / 255
            frames = functional.center_crop(functional.resize(frames, 40), 33).flip(-1)
            expected = functional.normalize(frames, mean, std).transpose(0, 1)
            assert mean_error(video, expected) * 255 * max(std) < 0.6


def test_evaluation_views(config):
    config["dataset"]["sampler"] |= {"mode": "even", "num_clips": 2}
    config["transforms"] = [
        {"name": "CenterCrop", "size": 64, "num_crops": 3},
        {"name": "VideoToTensor", "dtype": "uint8", "layout": "THWC"},
    ]
    batch = next(iter(framefeed.Loader(config)))
    assert batch["frame_indices"][0].tolist() == [[0, 2, 4, 6], [33, 35, 37, 39]]
    clips = framefeed.VideoReader(batch["meta"][0]["video_path"]).get_clips(
        batch["frame_indices"][0]
    )
    assert_array_equal(
        batch["video"][0], [clip[:, :, left : left + 64] for clip in clips for left in (0, 16, 32)]
    )


def test_kept_batches_are_never_overwritten_and_never_block(config):
    loader = framefeed.Loader(config | {"prefetch": 1})
    kept = [(batch["video"], batch["video"].copy()) for _ in range(30) for batch in loader]
    assert len({video.ctypes.data for video, _ in kept}) == 90
    assert all(np.array_equal(video, copy) for video, copy in kept)


def test_state_resumes_through_json(config):
    config["shuffle"] = True
    loader = framefeed.Loader(config)
    first_epoch = list(loader)
    batches = iter(loader)
    assert not np.array_equal(next(batches)["video"], first_epoch[0]["video"])
    resumed = framefeed.Loader(config | {"threads": 1})
    resumed.load_state_dict(json.loads(json.dumps(loader.state_dict())))
    assert_array_equal([batch["video"] for batch in resumed], [batch["video"] for batch in batches])


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_state_of_each_version_still_resumes(config, version):
    stored = json.loads(
        Path(__file__)
        .parents[2]
        .joinpath(f"tests/formats/loader_state_v{version}.json")
        .read_text()
    )
    loader = framefeed.Loader(config | {"shuffle": True})
    loader.load_state_dict(stored["state"])
    assert [batch["frame_indices"].tolist() for batch in loader] == stored["frame_indices"]


def test_bad_files_are_named_listed_and_logged(config, videos, tmp_path, caplog):
    config["dataset"]["root"] = shutil.copytree(videos, tmp_path / "videos")
    (tmp_path / "videos/cat/empty.mp4").touch()
    with pytest.raises(framefeed.DecodeError, match=r"empty\.mp4: the file is empty"):
        list(framefeed.Loader(config))
    loader = framefeed.Loader(config | {"on_error": "skip", "max_error_fraction": 0.2})
    assert sum(len(batch["index"]) for batch in loader) == 6
    assert [Path(bad.path).name for bad in loader.bad_samples] == ["empty.mp4"]
    assert "empty.mp4: the file is empty" in caplog.text


def test_config_mistakes(config):
    with pytest.raises(framefeed.ConfigError, match="did you mean 'shuffle'"):
        framefeed.Loader(config | {"shufle": True})
    with pytest.raises(framefeed.ConfigError, match="only cpu"):
        framefeed.Loader(config | {"device": "cuda"})


def test_a_python_transform_gets_its_keys_and_a_seeded_generator(config):
    token = object()

    @framefeed.register_transform("Paint")
    def paint(sample, options, rng):
        assert options == {"level": 7, "nested": {"Rate": 1e-4, "names": ["a", "1"]}, "on": True}
        sample["video"][..., 0] = options["level"]
        sample["meta"]["token"] = token
        return sample | {"noise": rng.random(3), "token": token, "weight": np.float32(0.5)}

    config["transforms"].insert(
        0, {"name": "Paint", "level": 7, "nested": {"Rate": 1e-4, "names": ["a", "1"]}, "on": True}
    )
    one, four = (list(framefeed.Loader(config | {"threads": threads})) for threads in (1, 4))
    assert_array_equal([batch["noise"] for batch in one], [batch["noise"] for batch in four])
    batch = one[0]
    assert batch["noise"][0, 0] != batch["noise"][1, 0]
    assert batch["video"].shape == (2, 3, 4, 48, 48)
    assert np.allclose(batch["video"][:, 0], 7 / 255)
    assert (batch["token"], batch["meta"][1]["token"], batch["weight"].tolist()) == (
        [token, token],
        token,
        [0.5, 0.5],
    )
    assert "Paint" in framefeed.registry.names("transform")


def test_a_python_transform_that_raises_is_the_cause(config):
    framefeed.register_transform("Divide", lambda sample, options, rng: 1 / 0)
    with pytest.raises(
        framefeed.TransformError, match=r"0\.mp4: Divide: ZeroDivisionError"
    ) as caught:
        list(framefeed.Loader(config | {"transforms": ["Divide"]}))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_datasets_index_and_draw_anew_until_the_epoch_is_set(config):
    dataset = framefeed.Dataset(config)
    first, second = dataset[-1], dataset[5]
    assert (len(dataset), first["index"], first["label"], first["video"].shape) == (
        6,
        5,
        1,
        (3, 4, 48, 48),
    )
    assert not np.array_equal(first["video"], second["video"])
    dataset.set_epoch(0)
    assert_array_equal(dataset[5]["video"], first["video"])
    with pytest.raises(IndexError):
        dataset[6]


def unchanged(sample, options, rng):
    return sample


def test_a_dataset_pickles_only_the_python_transforms_that_it_uses(config, videos):
    framefeed.register_transform("Nested", unchanged)
    # The folder of videos is part of the config, and its name looks like a transform's.
    framefeed.register_transform(videos.parent.name, np.fliplr)
    pickled = pickle.dumps(framefeed.Dataset(config | {"transforms": [["Nested"]]}))
    assert b"unchanged" in pickled
    assert b"fliplr" not in pickled


def test_an_error_in_a_dict_names_the_path_and_no_line(config):
    config["dataset"]["sampler"]["stride"] = "wide"
    with pytest.raises(framefeed.ConfigError, match=r"^dataset\.sampler\.stride: 'wide' is not"):
        framefeed.Loader(config)
    with pytest.raises(framefeed.ConfigError, match=r"^unknown key 'sise'"):
        framefeed.registry.Transform({"name": "Resize", "sise": 3})
