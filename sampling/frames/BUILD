"""The arithmetic that frame samplers share."""

load("//tools/build:defs.bzl", "ff_library", "ff_proto")

package(default_visibility = ["//:from_sampling"])

ff_proto(name = "mode_proto")

ff_library(
    name = "positions",
    deps = ["//sampling:frame_sampler"],
)

ff_library(
    name = "clip_windows",
    deps = [
        "//core:status",
        "//core/data:rational",
    ],
)

ff_library(
    name = "frame_grid",
    deps = ["//core:random"],
)
