load("//tools/build:defs.bzl", "PUBLIC", "ff_binary")

exports_files(["conda_prefix"])

ff_binary(
    name = "framefeed",
    visibility = PUBLIC,
    deps = ["//tools/command"],
)
