load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "class_merger",
    implementation_deps = [
        "//core:text",
        "//transforms:picture_edits",
        "//transforms/base:dense_maps",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "joined_table",
    implementation_deps = ["//core:warnings"],
    deps = [
        ":class_merger",
        "//table",
    ],
)

ff_component(
    name = "mix",
    implementation_deps = [
        ":joined_table",
        "//core/config:registry_internals",
        "//datasets:user_steps",
        "//transforms/base:sequence",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "mix_test",
    deps = [
        ":mix",
        "//datasets/images",
        "//tests/support:flat_png",
        "//transforms:center_crop",
    ],
)
