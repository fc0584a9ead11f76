"""What the readers of images share."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "image_bytes",
    implementation_deps = [],
    deps = [
        "//core/data:tensor",
        "//io:byte_source",
        "//render:scratch",
    ],
)

ff_library(
    name = "plain_jpeg",
    deps = ["//kernels:image_view"],
)

ff_library(
    name = "image_identity",
    srcs = [],
    deps = ["//decode:image_decoder"],
)
