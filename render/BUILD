"""The render step: from deferred pictures to pixels, with one pass over each source."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_render"])

ff_library(
    name = "scratch",
    deps = ["//core/data:tensor"],
)

ff_library(
    name = "shared_frames",
    deps = ["//core/data:sample"],
)

ff_library(
    name = "recipe_parts",
    srcs = [],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "frame_operation",
    deps = ["//kernels:level_table"],
)

ff_library(
    name = "stage",
    implementation_deps = [
        ":recipe_parts",
        ":scratch",
        "//core/threads:interrupt",
        "//core/threads:work_meter",
        "//kernels:band_renderer",
    ],
    deps = [
        ":frame_operation",
        "//core/data:picture",
    ],
)

ff_library(
    name = "render",
    implementation_deps = ["//kernels/gpu:device_tensor"],
    deps = ["//kernels/gpu:gpu_render"],
)

ff_test(
    name = "render_test",
    deps = [
        ":render",
        ":shared_frames",
        ":stage",
    ],
)
