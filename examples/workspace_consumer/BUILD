load("@framefeed//tools/build:component.bzl", "framefeed_component")
load("@rules_cc//cc:defs.bzl", "cc_binary")

framefeed_component(
    name = "solarize",
    srcs = ["solarize.cc"],
    proto = "solarize.proto",
    deps = [
        "@framefeed//transforms:picture_edits",
        "@framefeed//transforms:transform",
    ],
)

cc_binary(
    name = "read_frames",
    srcs = ["read_frames.cc"],
    deps = [
        ":solarize",
        "@framefeed//decode:video_reader",
    ],
)

cc_binary(
    name = "pick_frames",
    srcs = ["pick_frames.cc"],
    deps = ["@framefeed//sampling:uniform"],
)
