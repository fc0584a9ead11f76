load("@framefeed//tools/build:component.bzl", "framefeed_component")
load("@rules_cc//cc:defs.bzl", "cc_binary")

framefeed_component(
    name = "trim_bars",
    srcs = ["trim_bars.cc"],
    proto = "trim_bars.proto",
    deps = [
        "@framefeed//transforms:geometry",
        "@framefeed//transforms:transform",
    ],
)

cc_binary(
    name = "read_frames",
    srcs = ["read_frames.cc"],
    deps = [
        ":trim_bars",
        "@framefeed//decode:video_reader",
    ],
)

cc_binary(
    name = "pick_frames",
    srcs = ["pick_frames.cc"],
    deps = ["@framefeed//sampling:uniform"],
)
