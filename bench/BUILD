load("//tools/build:defs.bzl", "ff_binary", "ff_library")

package(default_testonly = True)

exports_files(["compare_results.py"])

# It is always linked, or else GoogleTest's main could stand in for it.
ff_library(
    name = "main",
    hdrs = [],
    deps = ["//third_party/benchmark"],
    alwayslink = True,
)

ff_library(
    name = "inputs",
    deps = [
        "//tests/support:ffmpeg_command",
        "//third_party/benchmark",
    ],
)

ff_library(
    name = "baseline",
    copts = ["-O3"],
    deps = [
        "//core/data:picture",
        "//third_party/ffmpeg",
    ],
)

BENCHMARKS = {
    "datasets": [
        "//core:text",
        "//datasets:all_datasets",
        "//table/listing:file_list",
        "//sampling:strided",
    ],
    "decode": [
        "//decode:audio_reader",
        "//decode:clip_reader",
    ],
    "images": [
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//decode:label_png",
        "//decode/codecs:all_image_decoders",
        "//third_party/opencv:imgcodecs",
    ],
    "kernels": [
        ":kernel_jobs",
        "//kernels:target_limit",
    ],
    "loader": [
        "//datasets/video_clips",
        "//datasets/video_windows",
        "//loader",
        "//loader/video_loader:video_loader",
        "//loader/batch_transforms:mix_up",
        "//core:options_proto",
        "//core/config:registry",
        "//sampling:strided",
        "//transforms:all_transforms",
    ],
    "memory": [
        "//core/data:tensor",
        "//io:byte_source",
    ],
    "sampling": [
        "//sampling:all_orders",
        "//sampling:all_samplers",
        "//tests/support:tables",
        "//sampling:group_sampler",
    ],
    "sources": [
        "//io:remote_source",
        "//io/tar:tar_index",
        "//io:byte_source",
        "//tests/support:scratch",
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
    deps = deps + [
        ":inputs",
        ":main",
    ],
) for name, deps in BENCHMARKS.items()]

ff_library(
    name = "kernel_jobs",
    deps = [
        "//core:random",
        "//kernels:color_twins",
        "//kernels:cross_fade",
        "//kernels:level_twins",
        "//kernels:renderer",
        "//kernels:row_packing_twin",
        "//kernels:run_painter",
        "//kernels:scalar_twin",
        "//kernels:tone_map",
    ],
)

ff_binary(
    name = "counts",
    precompiled = "protobuf",
    deps = [
        ":inputs",
        "//core:text",
        "//datasets/images",
        "//datasets/video_clips",
        "//datasets/video_windows",
        "//decode:video_reader",
        "//io:hub",
        "//loader",
        "//sampling:strided",
        "//sampling:uniform",
        "//tests/support:counting_source",
        "//tests/support:fake_hub",
        "//tests/support:fake_store",
        "//transforms:all_transforms",
    ],
)

ff_binary(
    name = "run_kernel",
    deps = [":kernel_jobs"],
)
