load("@framefeed//tools/build:component.bzl", "framefeed_component")
load("@rules_cc//cc:defs.bzl", "cc_binary")

framefeed_component(
    name = "frames",
    srcs = ["frames.cc"],
    proto = "frames.proto",
    deps = [
        "@framefeed//datasets:dataset",
        "@framefeed//decode:video_reader",
    ],
)

framefeed_component(
    name = "trim_bars",
    srcs = ["trim_bars.cc"],
    proto = "trim_bars.proto",
    deps = ["@framefeed//transforms/base:geometric_transform"],
)

framefeed_component(
    name = "backwards",
    srcs = ["backwards.cc"],
    proto = "backwards.proto",
    deps = ["@framefeed//sampling:order"],
)

cc_binary(
    name = "run_loader",
    srcs = ["run_loader.cc"],
    deps = [
        ":backwards",
        ":frames",
        ":trim_bars",
        "@framefeed//loader",
        "@framefeed//transforms:resize",
    ],
)

cc_binary(
    name = "pick_frames",
    srcs = ["pick_frames.cc"],
    deps = ["@framefeed//sampling:uniform"],
)
