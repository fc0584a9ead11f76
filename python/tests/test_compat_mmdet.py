import os
import pickle

import coco_reference as reference
import cv2
import numpy as np
import pytest
from conftest import DATA, needs_data
from numpy.testing import assert_array_equal
from peers import needs_peers, peer
from pycocotools.coco import COCO
from test_coco import SETS

import framefeed
from framefeed.compat import mmdet

torch = peer("torch")


@needs_peers
@needs_data
@pytest.mark.parametrize(("annotations", "root"), SETS)
def test_items_match_the_reference(annotations, root):
    annotations, root = DATA / "coco" / annotations, DATA / "coco" / root
    truth = COCO(annotations)
    dataset = mmdet.CocoDataset(annotations, root, (1333, 800), reference.NORM, 32, flip_ratio=0.5)
    assert dataset.img_ids == [image_id for image_id in truth.imgs if truth.imgToAnns[image_id]]
    assert dataset.cat_ids == list(truth.cats)
    for index, image_id in enumerate(dataset.img_ids):
        item = {key: field.data for key, field in dataset[index].items()}
        info, flip = truth.imgs[image_id], item["img_meta"]["flip"]
        objects, crowds = reference.split(truth, image_id)
        image, size, factor = reference.view(root / info["file_name"], (1333, 800), flip, 32)
        assert reference.level_error(item["img"], image) <= 1
        assert item["img_meta"] == {
            "ori_shape": (info["height"], info["width"], 3),
            "img_shape": (*size, 3),
            "pad_shape": (*image.shape[1:], 3),
            "scale_factor": factor,
            "flip": flip,
        }
        assert_array_equal(
            item["gt_bboxes"].numpy(),
            reference.inclusive_boxes(objects, size, factor, flip),
            strict=True,
        )
        assert_array_equal(
            item["gt_bboxes_ignore"].numpy(),
            reference.inclusive_boxes(crowds, size, factor, flip),
            strict=True,
        )
        assert_array_equal(
            item["gt_masks"], reference.masks(objects, info, size, flip, 32), strict=True
        )
        assert item["gt_labels"].tolist() == [
            dataset.cat_ids.index(a["category_id"]) + 1 for a in objects
        ]
        assert dataset.flag[index] == (info["width"] > info["height"])


@pytest.fixture
def small(tmp_path):
    """Image 0 has no annotation, 1 is too small, 2 has only a crowd, and only 6 is tall."""
    sizes = [(40, 50), (20, 50), (40, 50), (40, 60), (44, 50), (40, 50), (50, 40)]
    annotations = [{"image_id": i, "iscrowd": int(i == 2), "ignore": i == 6} for i in range(1, 7)]
    return reference.write_dataset(tmp_path, sizes, annotations, dog=3), tmp_path


def test_standalone_transforms(small):
    path = small[1] / "3.png"
    image, shape, padded, factor = mmdet.ImageTransform(size_divisor=32, **reference.NORM)(
        cv2.imread(str(path)), (100, 90), flip=True
    )
    expected, size, _ = reference.view(path, (100, 90), True, 32)
    assert reference.level_error(image, expected) <= 1
    assert (shape, padded, factor) == ((67, 100, 3), (96, 128, 3), 100 / 60)
    shape_of_mask = {"segmentation": [[1, 1, 50, 9, 20, 33]]}
    masks = mmdet.MaskTransform()(
        [reference.mask_of(shape_of_mask, 40, 60)], padded, factor, flip=True
    )
    assert_array_equal(
        masks, reference.masks([shape_of_mask], {"height": 40, "width": 60}, size, True, 32)
    )
    boxes = np.float32([[10, 20, 109, 69], [600, 0, 700, 500]])
    flipped = mmdet.BboxTransform(max_num_gts=3)(
        boxes, (800, 1199, 3), 1.873536299765808, flip=True
    )
    assert_array_equal(
        flipped[[0, 2]], np.float32([[993.78455, 37.470726, 1179.2646, 129.274], [0, 0, 0, 0]])
    )
    assert mmdet.BboxTransform()(boxes, (100, 650, 3), 1)[1].tolist() == [600, 0, 650, 100]
    assert mmdet.BboxTransform(clamp_inside=True)(boxes, (100, 650, 3), 1)[1].tolist() == [
        600,
        0,
        649,
        99,
    ]


def test_random_scale():
    assert {mmdet.random_scale([(10, 5), (6, 11)]) for _ in range(200)} == {
        (10, 5),
        (10, 6),
        (11, 5),
        (11, 6),
    }
    scales = [(10, 5), (7, 20), (30, 9)]
    assert {mmdet.random_scale(scales, "value") for _ in range(200)} == set(scales)
    with pytest.raises(ValueError, match="two scales"):
        mmdet.random_scale(scales)


def test_images_without_boxes_give_way_within_their_group(small):
    dataset = pickle.loads(
        pickle.dumps(
            mmdet.CocoDataset(
                *small,
                [[60, 40], [70, 50], [80, 60]],
                {},
                with_mask=False,
                with_label=False,
                debug=True,
            )
        )
    )
    assert (dataset.img_ids, dataset.flag.tolist(), dataset.cat2label) == (
        [2, 3, 4, 5, 6],
        [1, 1, 1, 1, 0],
        {7: 1, 3: 2},
    )
    assert dataset.img_infos[1] == {"id": 3, "file_name": "3.png", "height": 40, "width": 60}
    items = [dataset[0] for _ in range(60)]
    assert {item["img_meta"].data["ori_shape"] for item in items} == {
        (40, 60, 3),
        (44, 50, 3),
        (40, 50, 3),
    }
    assert all(len(item["gt_bboxes"].data) == 1 for item in items)
    assert set(items[0]) == {"img", "img_meta", "gt_bboxes", "gt_bboxes_ignore", "debug_img"}
    with pytest.raises(ValueError, match=r"6\.png has no box"):
        dataset[4]


@pytest.mark.parametrize("protocol", [2, 4, 5, "npz"])
def test_test_mode_gives_every_view_with_its_proposals(small, protocol):
    rows = [np.asfortranarray(np.tile([1.0, 2, 10, 12, 0.5], (count, 1))) for count in range(7)]
    path = small[1] / ("p.npz" if protocol == "npz" else "p.pkl")
    np.savez(path, *rows) if protocol == "npz" else path.write_bytes(pickle.dumps(rows, protocol))
    dataset = mmdet.CocoDataset(
        *small,
        [(100, 80), (50, 40)],
        reference.NORM,
        proposal_file=path,
        num_max_proposals=2,
        flip_ratio=0.1,
        test_mode=True,
    )
    assert len(dataset) == 7
    assert dataset[0]["proposals"][0].shape == (0, 5)
    item = dataset[5]
    assert [(meta.data["scale_factor"], meta.data["flip"]) for meta in item["img_meta"]] == [
        (2, False),
        (2, True),
        (1, False),
        (1, True),
    ]
    assert torch.equal(
        item["proposals"][1], torch.tensor([[79, 4, 97, 24, 0.5]] * 2, dtype=torch.float64)
    )
    assert (
        reference.level_error(
            item["img"][1], reference.view(small[1] / "5.png", (100, 80), True, 1)[0]
        )
        <= 1
    )


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_npz_file_gives_what_numpy_reads(tmp_path, save):
    rows = np.arange(20).reshape(4, 5)
    arrays = [rows.astype(dtype) for dtype in ("f2", ">f4", "f8", "u1", "i2", "i8")]
    arrays += [np.asfortranarray(rows[:, :4]), rows[:0]] * 3
    save(tmp_path / "p.npz", *arrays, [])
    *loaded, empty = mmdet.load_proposals(tmp_path / "p.npz")
    for ours, saved in zip(loaded, arrays, strict=True):
        assert_array_equal(ours, saved, strict=True)
        assert ours.flags.writeable
    assert empty.shape == (0, 4)


def test_a_wrong_npz_file_is_named_with_its_cause(tmp_path):
    path = tmp_path / "p.npz"
    for arrays, cause in [
        ({"arr_0": np.zeros((2, 3))}, r"arr_0.npy: its shape is \(2, 3\)"),
        ({"arr_0": np.array([[None] * 4])}, "not one of numbers"),
        ({"boxes": np.zeros((2, 4))}, "must be arr_0"),
    ]:
        np.savez(path, **arrays)
        with pytest.raises(framefeed.ConfigError, match=f"p.npz: .*{cause}"):
            mmdet.load_proposals(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(framefeed.ConfigError, match=r"p\.npz: "):
        mmdet.load_proposals(path)


def test_a_pickle_may_hold_only_lists_of_numeric_arrays(small):
    path, marker = small[1] / "p.pkl", small[1] / "made"

    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(marker),)

    for content, cause in [
        ([MakesAFolder()], "mkdir"),
        ([np.array([[None] * 4])], "array of object"),
        ({"a": 1}, "not a list"),
        ([np.zeros((2, 3))], r"entry 0 .* \(2, 3\)"),
        ([np.zeros((2, 4))] * 3, "3 arrays for 7 images"),
    ]:
        path.write_bytes(pickle.dumps(content))
        with pytest.raises(framefeed.ConfigError, match=f"p.pkl: .*{cause}"):
            mmdet.CocoDataset(*small, (60, 40), {}, proposal_file=path)
    assert not marker.exists()


def test_samplers():
    dataset = type("Flags", (), {"flag": np.uint8([0] + [1] * 9)})
    order = list(sampler := mmdet.GroupSampler(dataset, 4))
    assert (len(sampler), len(order), set(order)) == (16, 16, set(range(10)))
    assert all(len(set(dataset.flag[chunk])) == 1 for chunk in np.reshape(order, (4, 4)))
    ranks = [mmdet.DistributedGroupSampler(dataset, 2, 3, rank) for rank in range(3)]
    first = [list(rank) for rank in ranks]
    assert (np.shape(first), set(np.ravel(first))) == ((3, 6), set(range(10)))
    assert first == [list(rank) for rank in ranks]
    ranks[0].set_epoch(1)
    assert list(ranks[0]) != first[0]


def test_the_loader_pads_each_chunk_to_its_own_size(small):
    dataset = torch.utils.data.Subset(mmdet.CocoDataset(*small, (60, 60), {}), [3, 2, 1, 1])
    (batch,) = mmdet.build_dataloader(dataset, 2, 1, num_gpus=2, dist=False, shuffle=False)
    first, second = batch["img"].data
    assert (first.shape, second.shape) == ((2, 3, 53, 60), (2, 3, 40, 60))
    assert torch.equal(first[0, :, :48], dataset[0]["img"].data)
    assert not first[0, :, 48:].any()
    assert [[mask.shape for mask in chunk] for chunk in batch["gt_masks"].data] == [
        [(1, 48, 60), (1, 53, 60)],
        [(1, 40, 60)] * 2,
    ]
    assert batch["img_meta"].cpu_only


def test_mean_and_std_for_values_from_0_to_1_are_refused():
    with pytest.raises(ValueError, match="multiply them by 255"):
        mmdet.ImageTransform(mean=(0.485, 0.456, 0.406), std=(0.229, 0.224, 0.225))
