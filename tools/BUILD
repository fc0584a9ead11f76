load("//tools/build:defs.bzl", "PUBLIC", "ff_binary")

exports_files(["conda_prefix"])

ff_binary(
    name = "framefeed",
    visibility = PUBLIC,
    deps = ["//tools/command"],
)

ff_binary(
    name = "generate",
    precompiled = "protobuf",
    deps = [
        "//core/config:config_template",
        "//core/config:python_classes",
        "//datasets:all_datasets",
        "//io:write_file",
        "//loader/batch_transforms:mix_up",
        "//pipeline:loader_config_proto",
        "//sampling:all_orders",
        "//sampling:all_samplers",
        "//transforms:all_transforms",
    ],
)
