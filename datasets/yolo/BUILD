load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "data_file",
    implementation_deps = [
        "//core:limits",
        "//core:text",
        "//core:yaml_documents",
        "//third_party/yaml_cpp",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "text_lines",
    srcs = [],
    deps = [
        "//core:status",
        "//core:text",
    ],
)

ff_library(
    name = "label_file",
    implementation_deps = [":text_lines"],
    deps = [":data_file"],
)

ff_library(
    name = "split_images",
    implementation_deps = [
        ":text_lines",
        "//core:limits",
        "//core:warnings",
        "//io:byte_source",
        "//io:list_files",
        "//io:location",
        "//io:media_names",
        "//io/tar:tar_file",
    ],
    deps = [
        ":data_file",
        "//core:resources",
    ],
)

ff_library(
    name = "label_paths",
    implementation_deps = [
        "//core:text",
        "//core:warnings",
        "//io:list_files",
        "//io:location",
    ],
    deps = [":split_images"],
)

ff_library(
    name = "split_labels",
    implementation_deps = [
        ":label_paths",
        "//core:limits",
        "//core:warnings",
        "//core/threads:cpu_count",
        "//core/threads:interrupt",
        "//core/threads:ordered_workers",
        "//io:byte_source",
        "//io:location",
    ],
    deps = [
        ":label_file",
        ":split_images",
    ],
)

ff_library(
    name = "row_meanings",
    implementation_deps = ["//core:warnings"],
    deps = [":split_labels"],
)

ff_component(
    name = "yolo",
    implementation_deps = [
        ":row_meanings",
        ":split_labels",
        "//core:limits",
        "//core:text",
        "//core:warnings",
        "//datasets:flip_pairs",
        "//datasets:inspection",
        "//datasets/coco:mask_pixels",
        "//decode:image_reader",
        "//decode/codecs:all_image_decoders",
        "//transforms/base:annotations",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "yolo_test",
    deps = [
        ":yolo",
        "//core:warnings",
        "//tests/support:flat_png",
    ],
)
