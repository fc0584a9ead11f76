"""The render step: from deferred pictures to pixels, with one pass over each source."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_render"])

ff_library(
    name = "native_source",
    srcs = [],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "scratch",
    deps = ["//core/data:tensor"],
)

ff_library(
    name = "decode_memo",
)

ff_library(
    name = "source_groups",
    implementation_deps = [":native_source"],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "frame_operation",
    deps = ["//kernels:level_table"],
)

ff_library(
    name = "cpu_pass",
    srcs = [
        "cpu_pass.cc",
        "stage.cc",
    ],
    hdrs = [
        "cpu_pass.h",
        "stage.h",
    ],
    implementation_deps = [
        ":scratch",
        "//core/threads:interrupt",
        "//core/threads:work_meter",
    ],
    deps = [
        ":frame_operation",
        ":native_source",
        ":source_groups",
        "//kernels:renderer",
    ],
)

ff_library(
    name = "render",
    implementation_deps = [":cpu_pass"],
    deps = ["//kernels/gpu:gpu_render"],
)

ff_test(
    name = "render_test",
    deps = [
        ":cpu_pass",
        ":render",
    ],
)
