load("//tools/build:defs.bzl", "PUBLIC", "ff_library")

ff_library(
    name = "dataset",
    srcs = [],
    hdrs = [
        "dataset.h",
        "finding.h",
    ],
    visibility = PUBLIC,
    deps = [
        "//core:random",
        "//core:status",
        "//core/data:sample",
    ],
)

ff_library(
    name = "all_datasets",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = [
        "//datasets/coco",
        "//datasets/images",
        "//datasets/video_clips",
        "//datasets/vos",
    ],
)

ff_library(
    name = "clip_frames",
    srcs = [],
    visibility = ["//:from_datasets"],
    deps = ["//sampling:frame_sampler"],
)

ff_library(
    name = "json_file",
    visibility = ["//:from_datasets"],
    deps = [
        "//core:text",
        "//core/data:tensor",
        "//io:byte_source",
    ],
)

ff_library(
    name = "inspection",
    implementation_deps = [
        "//decode:image_reader",
        "//io:list_files",
        "//io:location",
    ],
    visibility = ["//:from_datasets"],
    deps = [
        ":dataset",
        "//decode:image_decoder",
    ],
)
