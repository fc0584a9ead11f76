load("@framefeed//tools/build:component.bzl", "framefeed_component")
load("@rules_cc//cc:defs.bzl", "cc_binary")

framefeed_component(
    name = "greys",
    srcs = ["greys.cc"],
    proto = "greys.proto",
    deps = [
        "@framefeed//datasets:dataset",
        "@framefeed//transforms:picture_edits",
    ],
)

framefeed_component(
    name = "solarize",
    srcs = ["solarize.cc"],
    proto = "solarize.proto",
    deps = [
        "@framefeed//transforms:picture_edits",
        "@framefeed//transforms/base:picture_transform",
    ],
)

framefeed_component(
    name = "darken",
    srcs = ["darken.cc"],
    proto = "darken.proto",
    deps = ["@framefeed//transforms/color:color_transform"],
)

framefeed_component(
    name = "every_nth",
    srcs = ["every_nth.cc"],
    proto = "every_nth.proto",
    deps = ["@framefeed//sampling:order"],
)

cc_binary(
    name = "run_loader",
    srcs = ["run_loader.cc"],
    deps = [
        ":darken",
        ":every_nth",
        ":greys",
        ":solarize",
        "@framefeed//loader",
    ],
)

cc_binary(
    name = "read_frames",
    srcs = ["read_frames.cc"],
    deps = ["@framefeed//decode:video_reader"],
)
