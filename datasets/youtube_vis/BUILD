load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(name = "packed_numbers")

ff_library(
    name = "vis_file",
    implementation_deps = [":packed_numbers"],
    deps = ["//datasets/coco:coco_file"],
)

ff_library(
    name = "vis_parser",
    implementation_deps = [
        ":packed_numbers",
        "//core:warnings",
        "//datasets/coco:record_parser",
        "//datasets/coco:segmentation_reader",
    ],
    deps = [
        ":vis_file",
        "//io:byte_source",
    ],
)

ff_library(
    name = "vis_videos",
    implementation_deps = [
        ":vis_parser",
        "//core:status_marks",
        "//core:warnings",
        "//core/threads:interrupt",
        "//datasets:annotated_image",
        "//datasets:inspection",
        "//datasets/coco:corner_check",
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//decode/codecs:all_image_decoders",
        "//io:list_files",
        "//io:location",
    ],
    deps = [
        ":vis_file",
        "//core/data:picture",
        "//datasets/coco:coco_labels",
        "//decode:image_decoder",
    ],
)

ff_library(
    name = "clip_tracks",
    implementation_deps = [
        "//core:limits",
        "//datasets/coco:mask_pixels",
    ],
    deps = [
        ":vis_videos",
        "//core/data:sample",
    ],
)

ff_library(
    name = "vis_inspection",
    implementation_deps = ["//datasets:inspection"],
    deps = [
        ":vis_videos",
        "//datasets:dataset",
    ],
)

ff_component(
    name = "youtube_vis",
    implementation_deps = [
        ":clip_tracks",
        ":vis_inspection",
        ":vis_videos",
        "//core:warnings",
        "//datasets:choose_frames",
        "//datasets:clip_fields",
        "//datasets:clip_frames",
        "//io:location",
        "//sampling:group_sampler",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "vis_parser_test",
    deps = [
        ":packed_numbers",
        ":vis_parser",
    ],
)

ff_test(
    name = "youtube_vis_test",
    deps = [
        ":youtube_vis",
        "//decode:label_png",
        "//sampling:strided",
    ],
)
