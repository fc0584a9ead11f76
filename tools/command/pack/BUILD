load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_python"])

ff_library(
    name = "frame_shrinker",
    implementation_deps = ["//decode/internal/video:frame_converter"],
    deps = [
        "//core:status",
        "//decode/internal/ffmpeg",
        "//kernels:image_view",
    ],
)

ff_library(
    name = "pack_settings",
    srcs = [],
)

ff_library(
    name = "mp4_writer",
    deps = [
        ":pack_settings",
        "//core/data:tensor",
        "//decode/internal/ffmpeg",
    ],
)

ff_library(
    name = "cut",
    srcs = [],
    deps = ["//decode:frame_source"],
)

ff_library(
    name = "stamp",
    implementation_deps = [
        "//decode/internal/ffmpeg:demuxer",
        "//io:byte_source",
    ],
    deps = [
        ":cut",
        ":pack_settings",
    ],
)

ff_library(
    name = "footage",
    implementation_deps = [
        ":packed_file",
        "//decode/internal/video:decode_session",
        "//io:location",
    ],
    deps = [
        ":frame_shrinker",
        ":stamp",
        "//decode:audio_reader",
        "//decode:frame_folder_reader",
        "//decode:video_reader",
    ],
)

ff_library(
    name = "pack_video",
    implementation_deps = [":mp4_writer"],
    deps = [
        ":footage",
        ":packed_file",
    ],
)

ff_library(
    name = "pack_photo",
    implementation_deps = [
        "//core:limits",
        "//core/data:short_side",
        "//decode:image_reader",
        "//io:location",
        "//third_party/libjpeg",
    ],
    deps = [
        ":copier",
        ":pack_settings",
        "//decode:image_decoder",
    ],
)

ff_library(
    name = "packed_file",
    implementation_deps = ["//io:location"],
    deps = ["//io:byte_source"],
)

ff_library(
    name = "pack_plan",
    implementation_deps = [
        "//decode:image_reader",
        "//io:list_files",
        "//io:location",
        "//table/listing:media",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "copier",
    implementation_deps = ["//io:location"],
    deps = [
        ":pack_plan",
        ":packed_file",
    ],
)

ff_library(
    name = "leftovers",
    implementation_deps = [
        ":stamp",
        "//decode:image_reader",
        "//io:list_files",
        "//table/listing:media",
    ],
    deps = [":copier"],
)

ff_library(
    name = "pack_report",
    deps = [":packed_file"],
)

ff_library(
    name = "exact_text",
    srcs = [],
)

ff_library(
    name = "config_yaml",
    implementation_deps = [
        ":exact_text",
        "//core/config:registry_internals",
    ],
    precompiled = "protobuf",
    deps = [
        "//core:status",
        "//third_party/protobuf",
    ],
)

ff_library(
    name = "packed_names",
    implementation_deps = [
        "//core:secrets",
        "//core:text",
        "//io:location",
        "//io:media_names",
    ],
)

ff_library(
    name = "packed_list",
    implementation_deps = [
        ":exact_text",
        "//core:text",
        "//pipeline:meta_secrets",
    ],
    deps = ["//table/listing:labelled_files"],
)

ff_library(
    name = "cuts",
    deps = [
        ":cut",
        "//table",
    ],
)

ff_library(
    name = "listed_packer",
    implementation_deps = [
        ":cuts",
        ":pack_photo",
        ":pack_video",
        ":packed_names",
        "//datasets/video_clips:listed_videos",
        "//datasets/video_clips:row_times",
        "//io:cell_path",
        "//io:location",
        "//io/tar:tar_file",
    ],
    deps = [
        ":copier",
        ":pack_report",
        ":pack_settings",
        ":packed_list",
        "//datasets:listed_dataset",
        "//decode:image_decoder",
        "//decode:video_reader",
    ],
)

ff_library(
    name = "dataset_packer",
    implementation_deps = [
        ":config_yaml",
        "//core:secrets",
        "//core:warnings",
        "//core/config:registry_internals",
        "//datasets/images",
        "//datasets/mix",
        "//datasets/mosaic",
        "//datasets/video_clips",
        "//io:known_files",
        "//io:location",
        "//pipeline",
        "//pipeline:config_file",
        "//transforms/base:image_options",
    ],
    precompiled = "protobuf",
    deps = [
        ":listed_packer",
        "//pipeline:loader_config_proto",
    ],
)

ff_test(
    name = "config_yaml_test",
    data = ["//examples/recipes"],
    deps = [
        ":config_yaml",
        "//datasets:all_datasets",
        "//loader/batch_transforms:mix_up",
        "//pipeline:config_file",
        "//pipeline:spec",
        "//sampling:all_samplers",
        "//transforms:all_transforms",
    ],
)

ff_test(
    name = "pack_video_test",
    data = [
        "//tests/formats:packed_v1.mp4",
        "//tests/formats:packed_v2.mp4",
    ],
    deps = [
        ":pack_video",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ],
)
