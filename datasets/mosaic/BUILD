load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "collage",
    srcs = [
        "band_collage.cc",
        "collage.cc",
    ],
    hdrs = [
        "band_collage.h",
        "collage.h",
    ],
    implementation_deps = [
        "//core:bad_sample",
        "//kernels:band_renderer",
        "//kernels:level_planes",
        "//kernels:renderer",
        "//render:scratch",
    ],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "assembly",
    implementation_deps = [
        ":collage",
        "//transforms:geometry",
        "//transforms:picture_edits",
        "//transforms/base:annotation_axes",
        "//transforms/base:annotations",
        "//transforms/base:dense_maps",
    ],
    deps = ["//core/data:sample"],
)

ff_component(
    name = "mosaic",
    implementation_deps = [
        ":assembly",
        "//core:bad_sample",
        "//core/config:registry_internals",
        "//transforms/base:geometric_transform",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "mosaic_test",
    deps = [
        ":mosaic",
        "//core:bad_sample",
        "//core:options_proto",
        "//datasets/mix",
        "//tests/support:pictures",
        "//transforms:compose",
    ],
)
