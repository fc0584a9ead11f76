load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto")

ff_library(
    name = "dataset",
    hdrs = [
        "dataset.h",
        "finding.h",
    ],
    visibility = PUBLIC,
    deps = [
        "//core:random",
        "//core:status",
        "//core/data:sample",
        "//sampling/orders:request",
        "//table",
    ],
)

ff_library(
    name = "all_datasets",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = [
        "//datasets/coco",
        "//datasets/images",
        "//datasets/mix",
        "//datasets/mosaic",
        "//datasets/segmentation",
        "//datasets/video_clips",
        "//datasets/video_windows",
        "//datasets/vos",
        "//datasets/yolo",
        "//datasets/youtube_vis",
    ],
)

ff_library(
    name = "clip_frames",
    srcs = [],
    visibility = ["//:from_datasets"],
    deps = ["//sampling:frame_sampler"],
)

ff_library(
    name = "flip_pairs",
    visibility = ["//:from_datasets"],
    deps = ["//core:status"],
)

ff_library(
    name = "json_file",
    visibility = ["//:from_datasets"],
    deps = [
        "//core:text",
        "//core/data:tensor",
        "//io:byte_source",
    ],
)

ff_library(
    name = "annotated_image",
    implementation_deps = ["//decode:image_reader"],
    visibility = ["//:from_datasets"],
    deps = ["//decode:image_decoder"],
)

ff_library(
    name = "mask_file",
    implementation_deps = [
        "//decode:image_reader",
        "//decode:label_counts",
        "//decode:label_files",
    ],
    visibility = ["//:from_datasets"],
    deps = [
        ":soft_edges_proto",
        "//core:resources",
        "//core/data:picture",
    ],
)

ff_proto(
    name = "soft_edges_proto",
    visibility = ["//:from_datasets"],
)

ff_library(
    name = "inspection",
    implementation_deps = [
        "//core:warnings",
        "//decode:image_reader",
        "//io:frame_names",
        "//io:location",
    ],
    visibility = ["//:from_datasets"],
    deps = [
        ":dataset",
        "//decode:image_decoder",
    ],
)

ff_library(
    name = "user_steps",
    srcs = [],
    visibility = ["//:from_datasets"],
    deps = [
        ":dataset",
        "//core:status_marks",
        "//core/threads:work_meter",
        "//render:shared_frames",
        "//transforms:transform",
    ],
)

ff_library(
    name = "listed_dataset",
    srcs = [],
    visibility = ["//:from_datasets"],
    deps = [
        ":dataset",
        "//table/listing:labelled_files",
    ],
)

ff_library(
    name = "open_frames",
    implementation_deps = [
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//io:list_files",
        "//io:location",
        "//table/listing:media",
    ],
    visibility = ["//:from_datasets"],
    deps = [
        "//core:shared_cache",
        "//decode:video_reader",
    ],
)

ff_library(
    name = "clip_fields",
    visibility = ["//:from_datasets"],
    deps = [
        "//core:status",
        "//core/data:clip_facts",
        "//decode:frame_source",
    ],
)

ff_library(
    name = "clip_audio",
    implementation_deps = ["//decode:audio_reader"],
    visibility = ["//:from_datasets"],
    deps = [":open_frames"],
)

ff_library(
    name = "choose_frames",
    implementation_deps = [
        ":clip_frames",
        "//decode:stretch",
    ],
    visibility = ["//:from_datasets"],
    deps = [
        "//decode:frame_source",
        "//sampling:frame_sampler",
    ],
)
