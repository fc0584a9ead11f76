load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "class_merger",
    implementation_deps = ["//core:text"],
    deps = ["//core/data:sample"],
)

ff_component(
    name = "mix",
    implementation_deps = [
        ":class_merger",
        "//core:warnings",
        "//datasets:catalog",
        "//datasets:user_steps",
        "//transforms:sequence",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "mix_test",
    deps = [
        ":mix",
        "//datasets:catalog",
        "//datasets/images",
        "//tests/support:flat_png",
        "//transforms:center_crop",
    ],
)
