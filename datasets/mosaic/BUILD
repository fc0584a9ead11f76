load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "collage",
    implementation_deps = [
        "//kernels:level_planes",
        "//render:cpu_pass",
        "//render:scratch",
    ],
    deps = ["//core/data:picture"],
)

ff_component(
    name = "mosaic",
    implementation_deps = [
        ":collage",
        "//datasets:catalog",
        "//sampling:epoch_range",
        "//transforms:annotations",
        "//transforms:geometric_transform",
        "//transforms:joining",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "mosaic_test",
    deps = [
        ":mosaic",
        "//core:options_proto",
        "//sampling:epoch_range",
        "//tests/support:pictures",
        "//transforms:compose",
    ],
)
