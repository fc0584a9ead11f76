load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "tile_buffer",
    deps = [
        "//core/data:picture",
        "//core/threads:per_process",
    ],
)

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
        "//core/threads:work_meter",
        "//kernels:band_renderer",
        "//kernels:renderer",
        "//render:recipe_parts",
        "//render:scratch",
    ],
    deps = [
        ":tile_buffer",
        "//core/data:picture",
    ],
)

ff_library(
    name = "assembly",
    implementation_deps = [
        "//core:bad_sample",
        "//transforms:geometry",
        "//transforms:picture_edits",
        "//transforms/base:annotation_axes",
        "//transforms/base:annotations",
        "//transforms/base:dense_maps",
    ],
    deps = [
        ":collage",
        "//core/data:sample",
    ],
)

ff_component(
    name = "mosaic",
    implementation_deps = [
        ":assembly",
        "//core:bad_sample",
        "//core/config:registry_internals",
        "//sampling/orders:neighbours",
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

ff_test(
    name = "tile_buffer_test",
    deps = [":tile_buffer"],
)
