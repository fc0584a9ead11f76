load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "vos_video",
    implementation_deps = [
        "//datasets:mask_file",
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//io:frame_names",
        "//io:list_files",
        "//io:location",
    ],
    deps = [
        ":mask_numbers",
        "//core/data:picture",
        "//datasets:annotated_image",
        "//decode:video_reader",
    ],
)

ff_library(
    name = "mask_numbers",
    implementation_deps = ["//core:warnings"],
    deps = ["//core:status"],
)

ff_test(
    name = "mask_numbers_test",
    deps = [":mask_numbers"],
)

ff_library(
    name = "clip_objects",
    deps = [
        "//core:random",
        "//core/data:tensor",
    ],
)

ff_library(
    name = "youtube_meta",
    implementation_deps = [
        "//datasets:json_file",
        "//third_party/simdjson",
    ],
    deps = ["//io:byte_source"],
)

ff_library(
    name = "vos_layouts",
    implementation_deps = [
        ":youtube_meta",
        "//core:text",
        "//core:warnings",
        "//io:list_files",
        "//io:location",
        "//io:media_names",
    ],
    deps = [":vos_video"],
)

ff_component(
    name = "vos",
    implementation_deps = [
        ":clip_objects",
        ":vos_inspection",
        ":vos_layouts",
        "//core/config:registry_internals",
        "//core/data:short_side",
        "//datasets:clip_fields",
        "//datasets:clip_frames",
        "//datasets:inspection",
        "//datasets:mask_file",
        "//decode:clip_runs",
        "//io:location",
        "//transforms:geometry",
    ],
    proto_deps = ["//datasets:soft_edges_proto"],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "vos_test",
    deps = [
        ":vos",
        "//decode:label_png",
        "//sampling:strided",
    ],
)

ff_library(
    name = "vos_inspection",
    implementation_deps = [
        "//datasets:inspection",
        "//datasets/video_clips:video_inspection",
        "//io:location",
    ],
    deps = [
        ":vos_video",
        "//datasets:dataset",
        "//datasets:mask_file",
    ],
)
