"""What test_gpu.py runs with two emulated GPUs, given the folder of their inputs."""

# The module is not bundled, so it must load its C++ library before NumPy loads the system's.
import framefeed  # isort: skip

import ctypes
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from framefeed.compat import decord

inputs = Path(sys.argv[1])
clip = inputs / "h264.mp4"


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
    )


def opened(capsule):
    pointer = ctypes.pythonapi.PyCapsule_GetPointer
    pointer.restype, pointer.argtypes = (
        ctypes.POINTER(DLTensor),
        (ctypes.py_object, ctypes.c_char_p),
    )
    return pointer(capsule, b"dltensor").contents


def assert_close(array, expected, tolerance=1):
    assert array.shape == expected.shape
    assert np.abs(array.astype(float) - expected).max() <= tolerance


expected = framefeed.VideoReader(clip, 40, 30)
for dtype, code, bits in (
    ("uint8", 1, 8),
    ("float32", 2, 32),
    ("float16", 2, 16),
    ("bfloat16", 4, 16),
):
    frames = framefeed.VideoReader(clip, 40, 30, dtype=dtype, device="cuda:1")[3:5]
    assert (frames.dtype, frames.device, frames.__dlpack_device__()) == (dtype, "cuda:1", (2, 1))
    capsule = frames.__dlpack__(stream=7, max_version=(1, 0))
    tensor = opened(capsule)
    assert (list(tensor.device), tensor.code, tensor.bits, tensor.shape[: tensor.ndim]) == (
        [2, 1],
        code,
        bits,
        [2, 30, 40, 3],
    )
    row = frames[-1].__dlpack__()
    assert opened(row).data - tensor.data == 30 * 40 * 3 * bits // 8
    if dtype != "bfloat16":
        assert_close(frames.numpy() * (1 if dtype == "uint8" else 255), expected[3:5])
for error, options in (
    (BufferError, {"copy": True}),
    (BufferError, {"dl_device": (1, 0)}),
    (ValueError, {"stream": 0}),
):
    with pytest.raises(error):
        frames.__dlpack__(**options)
with pytest.raises(TypeError, match="not on the host"):
    np.asarray(frames)

# A capsule alone keeps its memory from being used again.
reader = pickle.loads(pickle.dumps(framefeed.VideoReader(clip, 40, 30, device="cuda")))
kept = reader[0].__dlpack__()
capsules = [reader[1].__dlpack__() for _ in range(9)]
assert opened(kept).data not in {opened(capsule).data for capsule in capsules}
assert (reader.frames_decoded_on_cpu, reader.cpu_fallback_reason) == (0, None)
av1 = framefeed.VideoReader(inputs / "av1.mp4", device="cuda")
av1[3]
assert (av1.frames_decoded_on_cpu, av1.cpu_fallback_reason) == (1, "this GPU does not decode av1")
assert_close(
    framefeed.ClipReader(reader, 2, 0.5)[1]["video"].numpy(),
    framefeed.ClipReader(expected, 2, 0.5)[1]["video"],
)

image = inputs / "images/plain.png"
assert_close(framefeed.read_image(image, device="cuda").numpy(), framefeed.read_image(image), 0)
on_gpu, on_cpu = (
    framefeed.FrameFolderReader(inputs / "images", suffix="4.jpg", device=device)[:]
    for device in ("cuda", "cpu")
)
assert_close(on_gpu.numpy(), on_cpu, 3)

config = {
    "dataset": {"name": "Images", "list": inputs / "images.txt"},
    "batch_size": 4,
    "pad": True,
    "device": "cuda",
}
loader = framefeed.Loader(config)
(batch,) = loader
assert (batch["image"].shape, batch["label"].tolist()) == ((4, 150, 208, 3), [-1] * 4)
assert loader.stats()["frames_decoded_on_gpu"] == 4

frame = decord.VideoReader(clip, decord.gpu(1), 40, 30)[7]
assert (frame.ctx, frame.dtype, frame.copyto(decord.cpu()).ctx) == (
    decord.gpu(1),
    "uint8",
    decord.cpu(),
)
assert_close(frame.asnumpy(), expected[7])
assert decord.nd.array(expected[7], decord.gpu(0)).ctx == decord.gpu(0)
batches = decord.VideoLoader([clip, clip], [decord.gpu(0), decord.gpu(1)], (2, 30, 40, 3), 9, 9, 0)
assert {(int(indices.asnumpy()[0, 0]), frames.ctx.device_id) for frames, indices in batches} == {
    (0, 0),
    (1, 1),
}

# A frame from the cache gets the kernel that it would get without it.
names = (
    "h264.mp4",
    "hevc10.mp4",
    "hlg.mp4",
    "rotated.mp4",
    "h264_10.mp4",
    "full444.mp4",
    "av1.mp4",
)
sampler = {"name": "Strided", "num_frames": 3}
for dataset in (
    {"name": "VideoClips", "list": [{"path": str(inputs / n)} for n in names], "sampler": sampler},
    {"name": "Images", "list": inputs / "images.txt"},
):
    key = "video" if "sampler" in dataset else "image"
    steps = [{"name": "RandomResizedCrop", "size": 24}, "ImageToTensor"]
    config = {"dataset": dataset, "transforms": steps, "device": "cuda"}
    expected = [batch[key].numpy() for batch in framefeed.Loader(config)]
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):
            loader = framefeed.Loader(config | {"cache": {"folder": folder}})
            np.testing.assert_array_equal([batch[key].numpy() for batch in loader], expected)
        assert key == "image" or loader.stats()["cache_hits"] >= 3 * len(names)
        shrunk = config | {"cache": {"folder": folder, "short_side": 20}}
        on_cpu = [batch[key] for batch in framefeed.Loader(shrunk | {"device": "cpu"})]
        np.testing.assert_array_equal([b[key].numpy() for b in framefeed.Loader(shrunk)], on_cpu)
