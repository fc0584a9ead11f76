load("//tools/build:defs.bzl", "ff_binary", "ff_library")

package(default_testonly = True)

ff_library(
    name = "inputs",
    srcs = [
        "inputs.cc",
        "main.cc",
    ],
    deps = [
        "//tests/support:ffmpeg_command",
        "//third_party/benchmark",
    ],
)

ff_library(
    name = "baseline",
    copts = ["-O3"],
    deps = [
        "//core:picture",
        "//third_party/ffmpeg",
    ],
)

BENCHMARKS = {
    "datasets": [
        "//core:json_text",
        "//datasets/video_clips",
        "//datasets/video_clips:video_list",
        "//sampling:strided",
    ],
    "decode": [
        "//decode:audio_reader",
        "//decode:clip_reader",
    ],
    "kernels": [
        "//core:random",
        "//kernels:renderer",
        "//kernels:scalar_twin",
        "//kernels:tone_map",
    ],
    "loader": [
        "//datasets/video_clips",
        "//loader",
        "//loader:video_loader",
        "//sampling:strided",
        "//transforms:all_transforms",
    ],
    "memory": [
        "//core:tensor",
        "//io:byte_source",
    ],
    "sampling": [
        "//sampling:all_samplers",
        "//sampling:epoch_order",
    ],
    "transforms": [
        "//transforms:all_transforms",
        "//transforms:picture_edits",
    ],
    "workloads": [
        ":baseline",
        "//decode:video_reader",
        "//transforms:all_transforms",
    ],
}

[ff_binary(
    name = name + "_bench",
    deps = deps + [":inputs"],
) for name, deps in BENCHMARKS.items()]
