"""The data model: tensors, deferred pictures and samples."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

package(default_visibility = ["//:from_core"])

ff_library(
    name = "tensor",
    srcs = [
        "buffer_pool.cc",
        "tensor.cc",
    ],
    hdrs = [
        "buffer_pool.h",
        "tensor.h",
    ],
    implementation_deps = [":huge_pages"],
    visibility = PUBLIC,
    deps = [
        "//core:limits",
        "//core:status",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "picture",
    srcs = [
        "frame_cache.cc",
        "picture.cc",
        "pixel_source.cc",
        "render_pass.cc",
    ],
    hdrs = [
        "channel_axis.h",
        "frame_cache.h",
        "matrix.h",
        "picture.h",
        "pixel_source.h",
        "rect_checks.h",
        "render_pass.h",
    ],
    implementation_deps = ["//core/threads:work_meter"],
    visibility = PUBLIC,
    deps = [
        ":tensor",
        "//core:limits",
        "//core:status",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "sample",
    srcs = ["add_field.cc"],
    hdrs = [
        "add_field.h",
        "annotation.h",
        "box_format.h",
        "context.h",
        "sample.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":picture",
        ":tensor",
    ],
)

ff_library(
    name = "rational",
    srcs = [],
)

ff_library(name = "huge_pages")

ff_test(
    name = "tensor_test",
    deps = [":tensor"],
)

ff_library(
    name = "short_side",
    srcs = [],
    deps = [":picture"],
)

ff_library(
    name = "clip_facts",
    implementation_deps = [
        ":lists",
        "//core:status",
    ],
    deps = [":sample"],
)

ff_library(
    name = "lists",
    implementation_deps = ["//core:status"],
    deps = [":sample"],
)
