"""Dense maps, labels above 255 and pairs of two scales stay on their pictures' pixels."""

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import framefeed
from framefeed import Boxes, Clip, Image, Map, Masks

HEIGHT, WIDTH = 40, 56
YS, XS = np.mgrid[:HEIGHT, :WIDTH]
PHOTO = np.dstack([XS, YS, XS * 0 + 255]).astype(np.uint8)
FLIP = {"name": "RandomHorizontalFlip", "p": 1}
TURN_OVER = {"name": "RandomVerticalFlip", "p": 1}
QUARTER = {"name": "RandomRotation", "degrees": [90, 90], "expand": True}
NEAREST = {"interpolation": "nearest"}
MOVES = [
    FLIP,
    TURN_OVER,
    QUARTER,
    {"name": "RandomCrop", "size": 24, "pad_if_needed": True},
    {"name": "Pad", "padding": [3, 1, 0, 2]},
    {"name": "Resize", "size": [33, 71]} | NEAREST,
    {"name": "RandomResizedCrop", "size": 30} | NEAREST,
    {"name": "RandomAffine", "degrees": 40, "shear": 10, "scale": [0.8, 1.3]} | NEAREST,
]


class Named(list):
    def __init__(self, samples, classes):
        super().__init__(samples)
        self.classes = classes


def batch_of(sample, *steps, **config):
    return next(iter(framefeed.Loader({"dataset": [sample], "transforms": list(steps), **config})))


def moved(field, *steps, **config):
    return batch_of({"image": PHOTO, "field": field}, *steps, **config)["field"][0]


def chain(seed):
    return [MOVES[i] for i in np.random.default_rng(seed).integers(len(MOVES), size=4)]


@pytest.mark.parametrize("seed", range(25))
def test_each_value_stays_on_its_pixel(seed):
    rng = np.random.default_rng(seed)
    holes = np.where(rng.random(XS.shape) < 0.1, np.nan, rng.random(XS.shape)).astype(np.float32)
    arrays = {
        "ids": rng.integers(-(2**24), 2**24, XS.shape, np.int32),
        "millimetres": rng.integers(0, 65536, XS.shape, np.uint16),
        "metres": holes,
        "bands": rng.integers(-999, 999, (HEIGHT, WIDTH, 5), np.int16),
    }
    sample = {
        "image": PHOTO,
        "ids": Masks(arrays["ids"], ignore=7),
        "millimetres": Map(arrays["millimetres"], "depth", fill=7),
        "metres": Map(holes, "depth", fill=7),
        "bands": Map(arrays["bands"], fill=7),
    }
    batch = batch_of(sample, *chain(seed), seed=seed)
    x, y, shown = batch["image"][0].transpose(2, 0, 1)
    for key, array in arrays.items():
        expected = array[y, x]
        expected[shown == 0] = 7
        assert_array_equal(batch[key][0], expected, strict=True)


@pytest.mark.parametrize("seed", range(25))
def test_flow_follows_the_matrix_of_its_picture(seed):
    flow = np.random.default_rng(seed).normal(size=(HEIGHT, WIDTH, 2))
    sample = {
        "image": PHOTO,
        "last": Map(flow, "flow"),
        "first": Map(flow.transpose(2, 0, 1), "flow", fill=np.nan),
    }
    batch = batch_of(sample, *chain(seed), seed=seed, matrices=True)
    x, y, shown = batch["image"][0].transpose(2, 0, 1)
    expected = flow[y, x] @ batch["image_matrix"][0, :, :2].T
    is_shown = shown[..., None] > 0
    assert_allclose(batch["last"][0], expected * is_shown, atol=1e-4)
    assert_allclose(
        batch["first"][0].transpose(1, 2, 0), np.where(is_shown, expected, np.nan), atol=1e-4
    )


def test_flow_in_a_perspective_still_points_at_its_target():
    target = np.zeros((200, 200), np.uint8)
    target[118:123, 68:73] = 1
    ys, xs = np.mgrid[:200, :200]
    sample = {
        "image": np.zeros((200, 200, 3), np.uint8),
        "target": Masks(target),
        "flow": Map(np.dstack([70 - xs, 120 - ys]), "flow", fill=np.nan),
    }
    batch = batch_of(sample, {"name": "RandomPerspective", "p": 1})
    ends = batch["flow"][0] + np.dstack([xs, ys])
    ends = ends[np.isfinite(ends[..., 0])]
    assert len(ends) > 5000
    assert np.abs(ends - np.argwhere(batch["target"][0]).mean(0)[::-1]).max() < 1.5


@pytest.mark.parametrize("mode", ["edge", "reflect", "symmetric"])
def test_mirrored_padding_mirrors_flow(mode):
    step = {"name": "Pad", "padding": 70, "padding_mode": mode}
    flow = moved(Map(np.ones((HEIGHT, WIDTH, 2)), "flow"), step)
    for channel, length in enumerate((WIDTH, HEIGHT)):
        slope = np.gradient(np.pad(np.arange(length), 70, mode))
        signs = flow[0, :, 0] if channel == 0 else flow[:, 0, 1]
        assert_array_equal(signs[slope != 0], np.sign(slope[slope != 0]))


def test_float_values_are_blended_as_in_pillow_and_depth_is_not():
    values = np.random.default_rng(0).random(XS.shape, np.float32)
    step = {"name": "Resize", "size": [17, 23]}
    blended, picked = (
        np.array(PIL.Image.fromarray(values).resize((23, 17), kind))
        for kind in (PIL.Image.Resampling.BILINEAR, PIL.Image.Resampling.NEAREST)
    )
    assert_allclose(moved(Map(values), step), blended, atol=1e-5)
    assert_allclose(moved(Map(values, "depth", interpolation="bilinear"), step), blended, atol=1e-5)
    colours = [{"name": "ColorJitter", "brightness": 0.5}, "ImageToTensor"]
    assert_array_equal(moved(Map(values, "depth"), step, *colours), picked)


@pytest.mark.parametrize("cached", [False, True])
def test_a_map_may_be_a_file(tmp_path, cached):
    depth = (XS * 1000 + YS).astype(np.uint16)
    flow = np.dstack([XS, YS]).astype(np.float32) / 8
    PIL.Image.fromarray(depth).save(tmp_path / "depth.png")
    PIL.Image.fromarray(flow[..., 0]).save(tmp_path / "depth.tif")
    np.save(tmp_path / "flow.npy", flow)
    config = {"cache": {"folder": str(tmp_path / "cache"), "size_gb": 0.1}} if cached else {}
    for source, kind, expected in [
        (tmp_path / "depth.png", "depth", depth),
        ((tmp_path / "depth.png").read_bytes(), "values", depth),
        (tmp_path / "depth.tif", "depth", flow[..., 0]),
        (tmp_path / "flow.npy", "flow", flow * np.float32([-1, 1])),
    ] * 2:
        assert_array_equal(moved(Map(source, kind), FLIP, **config), expected[:, ::-1], strict=True)
    assert np.isnan(moved(Map(tmp_path / "depth.png", fill=np.nan), MOVES[4])[0]).all()
    with pytest.raises(framefeed.ConfigError, match="flow has two channels, not 1"):
        moved(Map(tmp_path / "depth.png", "flow"))


def test_a_map_of_a_clip_may_have_frames():
    depth = np.arange(2 * HEIGHT * WIDTH, dtype=np.float32).reshape(2, HEIGHT, WIDTH)
    sample = {
        "video": Clip(np.stack([PHOTO, PHOTO])),
        "depth": Map(depth, "depth"),
        "flows": Map(np.stack([depth, depth], -1), "flow"),
    }
    batch = batch_of(sample | {"flow": Map(depth, "flow")}, FLIP)
    assert_array_equal(batch["depth"][0], depth[..., ::-1])
    assert_array_equal(batch["flow"][0], [-depth[0, :, ::-1], depth[1, :, ::-1]])
    assert_array_equal(batch["flows"][0, ..., 0], -depth[..., ::-1])
    with pytest.raises(framefeed.ConfigError, match="'flows' is flow, so the frames cannot"):
        batch_of(sample, {"name": "PerFrame", "transforms": [FLIP]})


@pytest.mark.parametrize(
    ("field", "message"),
    [
        (Map(XS, "flow"), r"needs \(40, 56, 2\) or \(2, 40, 56\)"),
        (Map(PHOTO, "depth"), r"needs \(40, 56\)$"),
        (Map(XS.T), r"needs \(40, 56\), "),
        (Map(3.0 * np.ones(())), "its picture needs"),
        (Map(XS, "normals"), "depth, flow or values"),
        (Map(XS, interpolation="cubic"), "nearest or bilinear"),
        (Map(XS, axes="object"), "only leading axis is time"),
        (Map(XS + 2**24), "within 16777216 of 0"),
        (Masks(XS + 2**24), "within 16777216 of 0"),
        (Masks(XS + 2**40), "within 16777216 of 0"),
    ],
)
def test_what_does_not_fit_is_an_error(field, message):
    with pytest.raises(framefeed.ConfigError, match=message):
        moved(field)


def test_a_python_step_leaves_a_map_what_it_was():
    def double(sample):
        return sample | {"field": sample["field"] * 2}

    flow = moved(Map(np.ones((HEIGHT, WIDTH, 2)), "flow"), double, FLIP)
    assert flow[0, 0].tolist() == [-2, 2]
    assert_array_equal(moved(Masks(XS * 100), double, FLIP), XS[:, ::-1] * 200)


def test_plain_masks_may_have_labels_above_255():
    batch = batch_of({"image": PHOTO, "masks": XS * 100}, FLIP)
    assert_array_equal(batch["masks"][0], XS[:, ::-1].astype(np.int32) * 100, strict=True)


def test_views_have_maps_of_their_own():
    views = [{"key": "a", "transforms": [FLIP]}, {"key": "b", "transforms": [TURN_OVER]}]
    sample = {"image": PHOTO, "flow": Map(np.ones((HEIGHT, WIDTH, 2)), "flow")}
    batch = batch_of(sample, {"name": "Views", "views": views})
    assert batch["a_flow"][0, 0, 0].tolist() == [-1, 1]
    assert batch["b_flow"][0, 0, 0].tolist() == [1, -1]


def test_a_padded_batch_pads_with_each_fill_and_widens_labels():
    samples = [
        {
            "image": np.zeros((side, side, 3), np.uint8),
            "masks": Masks(np.full((side, side), label), ignore=255),
            "flow": Map(np.ones((side, side, 2)), "flow", fill=-5),
        }
        for side, label in ((1, 3), (2, 300))
    ]
    (batch,) = framefeed.Loader({"dataset": samples, "batch_size": 2, "pad": True})
    assert batch["masks"].tolist() == [[[3, 255], [255, 255]], [[300, 300], [300, 300]]]
    assert batch["flow"][0].tolist() == [[[1, 1], [-5, -5]], [[-5, -5], [-5, -5]]]


def test_a_mix_of_over_256_classes_widens_label_maps():
    def part(prefix, labels, ignore):
        sample = {"image": PHOTO[:1, :2], "masks": Masks([labels], ignore=ignore)}
        return {"dataset": Named([sample], [f"{prefix}{i}" for i in range(200)])}

    def mix(ignore):
        parts = [part("a", [0, 199], ignore), part("b", [0, 199], ignore)]
        return framefeed.Dataset({"dataset": {"name": "Mix", "parts": parts}})

    for ignore in (0, -100):
        assert [mix(ignore)[i]["masks"].tolist() for i in (0, 1)] == [[[0, 199]], [[200, 399]]]
    with pytest.raises(framefeed.ConfigError, match="set a higher `ignore`"):
        mix(255)[1]


def test_a_mosaic_pastes_maps_of_any_type():
    samples = [
        {
            "image": np.full((8, 16, 3), level, np.uint8),
            "labels_map": Masks(np.full((8, 16), level * 10)),
            "flow": Map(np.full((8, 16, 2), level), "flow"),
            "boxes": Boxes([[0, 0, 16, 8]]),
            "masks": Masks(np.full((1, 8, 16), level * 10)),
        }
        for level in (10, 20, 30, 40)
    ]
    mosaic = {"name": "Mosaic", "dataset": samples, "size": 32, "fill": 0}
    for batch in framefeed.Loader({"dataset": mosaic}):
        levels = batch["image"][0, ..., 0].astype(int)
        assert len(np.unique(levels)) > 2
        assert_array_equal(batch["labels_map"][0], levels * 10)
        assert_array_equal(batch["masks"][0].sum(0), levels * 10)
        assert_array_equal(batch["flow"][0], np.dstack([levels, levels]) * 2)


def enlarged(array, scale=3):
    return array.repeat(scale, 0).repeat(scale, 1)


@pytest.mark.parametrize("seed", range(20))
def test_a_pair_stays_aligned_to_the_pixel(seed):
    exact = [*MOVES[:5], {"name": "CenterCrop", "size": 21}, lambda sample: sample]
    exact.append({"name": "RandomAffine", "degrees": 0, "translate": [0.3, 0.3]})
    steps = [exact[i] for i in np.random.default_rng(seed).integers(len(exact), size=5)]
    sample = {
        "low": Image(PHOTO),
        "high": Image(enlarged(PHOTO)),
        "columns": Masks(enlarged(XS), "high"),
    }
    batch = batch_of(sample, {"name": "Paired", "transforms": steps}, seed=seed)
    assert_array_equal(batch["high"][0], enlarged(batch["low"][0]))
    assert_array_equal(batch["columns"][0], batch["high"][0, ..., 0])


@pytest.mark.parametrize("step", [*MOVES[5:], {"name": "RandomPerspective", "p": 1} | NEAREST])
def test_a_pair_keeps_its_ratio_through_resizes_and_warps(step):
    sample = {"low": Image(PHOTO), "high": Image(enlarged(PHOTO))}
    batch = batch_of(sample, {"name": "Paired", "transforms": [step]})
    low, centres = batch["low"][0].astype(int), batch["high"][0, 1::3, 1::3]
    assert centres.shape == low.shape
    assert (np.abs(low - centres) <= 1).mean() > 0.99


def test_visibility_adds_up_over_crops_and_ignores_resizes():
    sample = {"image": PHOTO, "boxes": Boxes([[0, 0, 56, 40], [20, 14, 36, 26]]), "labels": [0, 1]}
    steps = [
        {"name": "CenterCrop", "size": [40, 28]},
        {"name": "Resize", "size": [80, 56]},
        {"name": "CenterCrop", "size": [40, 56]},
    ]
    for least, kept in ((0.24, [0, 1]), (0.26, [1]), (1, [1])):
        sanitize = {"name": "SanitizeBoundingBoxes", "min_visibility": least}
        assert batch_of(sample, *steps, sanitize)["labels"] == [kept]


@pytest.mark.parametrize("seed", range(10))
def test_refitted_boxes_are_the_extents_of_their_masks(seed):
    rng = np.random.default_rng(seed)
    discs = [(XS - x) ** 2 + (YS - y) ** 2 < 30 for x, y in rng.integers(0, 50, (6, 2))]
    sample = {"image": PHOTO, "boxes": Boxes([[0, 0, WIDTH, HEIGHT]] * 6), "masks": Masks(discs)}
    batch = batch_of(sample, *chain(seed), "FitBoxesToMasks", seed=seed)
    before = batch_of(sample, *chain(seed), seed=seed)["masks"][0]
    assert_array_equal(batch["masks"][0], before[before.any((1, 2))])
    for box, mask in zip(batch["boxes"][0], batch["masks"][0], strict=True):
        ys, xs = np.nonzero(mask)
        assert box.tolist() == [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]
