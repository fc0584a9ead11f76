"""Decoding video on an NVIDIA GPU."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "cuda_frames",
    srcs = [],
    deps = ["//decode/internal/ffmpeg"],
)

ff_library(
    name = "nvdec_frames",
    implementation_deps = [
        ":cuda_frames",
        "//decode/internal/video:frame_converter",
    ],
    deps = [
        "//decode/internal/index:video_file",
        "//kernels/gpu:gpu_staging",
    ],
)

ff_library(
    name = "nvdec_decoder",
    implementation_deps = [":cuda_frames"],
    deps = [
        "//decode/internal/ffmpeg:decoder",
        "//decode/internal/index:video_file",
        "//kernels/gpu",
    ],
)

ff_library(
    name = "nvdec_device",
    implementation_deps = [
        ":nvdec_decoder",
        ":nvdec_frames",
    ],
    deps = [
        "//decode/internal/frames:decoded_frame",
        "//decode/internal/index:video_file",
        "//decode/internal/video:decode_device",
        "//kernels/gpu",
    ],
)
