load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "mask_pairs",
    implementation_deps = [
        "//core:limits",
        "//core:text",
        "//core:warnings",
        "//decode:image_reader",
        "//io:byte_source",
        "//io:list_files",
        "//io:location",
    ],
    deps = ["//core:status"],
)

ff_component(
    name = "segmentation",
    implementation_deps = [
        ":mask_pairs",
        "//datasets:catalog",
        "//datasets:inspection",
        "//decode:image_reader",
        "//decode:label_png",
        "//decode/codecs:all_image_decoders",
        "//io:known_files",
        "//io:location",
        "//transforms:picture_edits",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "segmentation_test",
    deps = [
        ":segmentation",
        "//core:warnings",
        "//tests/support:flat_png",
    ],
)
