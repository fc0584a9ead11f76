load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "mask_pairs",
    implementation_deps = [
        "//core:limits",
        "//core:text",
        "//core:warnings",
        "//decode:image_reader",
        "//decode:label_files",
        "//io:byte_source",
        "//io:list_files",
        "//io:location",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "label_meanings",
    implementation_deps = ["//core:warnings"],
    deps = ["//datasets:mask_file"],
)

ff_component(
    name = "segmentation",
    implementation_deps = [
        ":label_meanings",
        ":mask_pairs",
        "//datasets:annotated_image",
        "//datasets:inspection",
        "//decode:image_reader",
        "//decode/codecs:all_image_decoders",
        "//io:location",
        "//transforms:picture_edits",
        "//transforms/base:image_options",
    ],
    proto_deps = [
        "//datasets:soft_edges_proto",
        "//transforms/base:color_proto",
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
