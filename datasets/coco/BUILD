load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "coco_file",
    deps = [
        "//kernels:mask_runs",
        "//table/listing:string_column",
    ],
)

ff_library(
    name = "json_values",
    srcs = [],
    deps = [
        "//third_party/abseil",
        "//third_party/simdjson",
    ],
)

ff_library(
    name = "segmentation_reader",
    implementation_deps = [
        "//core:limits",
        "//kernels:mask_runs",
    ],
    deps = [
        ":json_values",
        "//core/data:picture",
    ],
)

ff_library(
    name = "record_parser",
    implementation_deps = [
        "//core:text",
        "//core:warnings",
        "//core/threads:interrupt",
    ],
    deps = [
        ":coco_file",
        ":json_values",
        "//datasets:json_file",
    ],
)

ff_library(
    name = "corner_check",
    srcs = [],
    deps = [
        ":coco_file",
        "//core:warnings",
    ],
)

ff_library(
    name = "coco_parser",
    implementation_deps = [
        ":record_parser",
        ":segmentation_reader",
        "//io:location",
    ],
    deps = [
        ":coco_file",
        "//io:byte_source",
    ],
)

ff_library(
    name = "mask_pixels",
    implementation_deps = [
        "//core/threads:interrupt",
        "//kernels:renderer",
        "//kernels:run_painter",
    ],
    deps = ["//kernels:mask_runs"],
)

ff_library(
    name = "coco_labels",
    implementation_deps = [
        "//core:text",
        "//core:warnings",
        "//core/config:registry_internals",
    ],
    precompiled = "protobuf",
    deps = [":coco_file"],
)

ff_library(
    name = "coco_images",
    implementation_deps = [
        ":mask_pixels",
        "//core:status_marks",
        "//core:warnings",
        "//datasets:annotated_image",
        "//datasets:inspection",
        "//decode:image_reader",
        "//decode/codecs:all_image_decoders",
        "//sampling:group_sampler",
    ],
    deps = [
        ":coco_file",
        ":coco_labels",
        ":coco_parser",
        "//io:byte_source",
        "//io:location",
    ],
)

ff_library(
    name = "coco_drawing",
    implementation_deps = ["//third_party/opencv"],
    deps = [
        ":coco_images",
        "//core:random",
    ],
)

ff_library(
    name = "proposals",
    implementation_deps = ["//core:limits"],
    deps = [
        "//io/formats:npy_array",
        "//io/formats:zip_archive",
    ],
)

ff_component(
    name = "coco",
    implementation_deps = [
        ":coco_drawing",
        ":coco_images",
        ":coco_inspection",
        ":coco_keypoints",
        ":proposals",
        ":shorthand",
        "//decode:label_png",
    ],
    proto_deps = [
        "//sampling/orders:scaling_proto",
        "//transforms/base:color_proto",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "coco_parser_test",
    deps = [":coco_parser"],
)

ff_test(
    name = "coco_test",
    data = ["sample_proposals.npz"],
    deps = [
        ":coco",
        "//decode:label_png",
    ],
)

ff_library(
    name = "coco_inspection",
    implementation_deps = [
        ":corner_check",
        "//core:warnings",
        "//datasets:inspection",
    ],
    deps = [
        ":coco_images",
        "//datasets:dataset",
    ],
)

ff_library(
    name = "shorthand",
    implementation_deps = [
        "//transforms:normalize_levels",
        "//transforms:pad_to_multiple",
        "//transforms:random_horizontal_flip",
        "//transforms:resize_within",
    ],
    precompiled = "protobuf",
    deps = [
        "//datasets:dataset",
        "//transforms:transform",
    ],
)

ff_library(
    name = "coco_keypoints",
    implementation_deps = [
        "//core:warnings",
        "//datasets:flip_pairs",
        "//transforms/base:annotations",
    ],
    deps = [
        ":coco_images",
        "//core/data:sample",
    ],
)
