"""The config and every component's options, for other languages. Only this package loads protobuf's rules."""

load("@com_google_protobuf//bazel:proto_library.bzl", "proto_library")
load("//tools/build:proto.bzl", "protos_at_import_paths")

protos_at_import_paths(
    name = "sources",
    srcs = ["//%s:protos" % package for package in [
        "core",
        "datasets",
        "datasets/coco",
        "datasets/images",
        "datasets/mix",
        "datasets/mosaic",
        "datasets/segmentation",
        "datasets/video_clips",
        "datasets/video_windows",
        "datasets/vos",
        "datasets/yolo",
        "datasets/youtube_vis",
        "loader/batch_transforms",
        "pipeline",
        "sampling",
        "sampling/frames",
        "sampling/orders",
        "transforms",
        "transforms/base",
        "transforms/boxes",
        "transforms/color",
        "transforms/policies",
        "transforms/scepter",
        "transforms/spatial",
    ]],
)

proto_library(
    name = "framefeed_proto",
    srcs = [":sources"],
    strip_import_prefix = "/proto",
    visibility = ["//visibility:public"],
    deps = [
        "@com_google_protobuf//:any_proto",
        "@com_google_protobuf//:descriptor_proto",
    ],
)
