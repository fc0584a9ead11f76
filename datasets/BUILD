load("//tools/build:defs.bzl", "PUBLIC", "ff_library")

ff_library(
    name = "dataset",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        "//core:random",
        "//core:sample",
        "//core:status",
    ],
)

ff_library(
    name = "all_datasets",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = ["//datasets/video_clips"],
)
