"""Decoded planes, whatever made them: shrinking and rendering."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "decoded_frame",
    srcs = [],
    deps = [
        "//kernels:image_view",
        "//kernels:tone_map",
    ],
)

ff_library(
    name = "frame_renderer",
    implementation_deps = ["//core/threads:work_meter"],
    deps = [
        ":decoded_frame",
        "//kernels:renderer",
    ],
)

ff_library(
    name = "frame_shrinker",
    implementation_deps = [
        "//core/data:short_side",
        "//render:scratch",
    ],
    deps = [
        ":decoded_frame",
        "//kernels:renderer",
    ],
)
