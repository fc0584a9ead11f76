load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_component(
    name = "video_clips",
    implementation_deps = [
        ":listed_videos",
        ":video_rows",
        "//datasets:choose_frames",
        "//decode:clip_runs",
        "//decode:stretch",
    ],
    deps = ["//datasets:dataset"],
)

ff_library(
    name = "video_rows",
    implementation_deps = [
        ":video_inspection",
        "//core:warnings",
        "//core/config:registry_internals",
        "//datasets:clip_fields",
        "//datasets:inspection",
        "//io:list_files",
        "//io/tar:tar_file",
    ],
    precompiled = "protobuf",
    deps = [
        ":row_times",
        "//core:shared_cache",
        "//datasets:clip_audio",
        "//datasets:dataset",
        "//datasets:open_frames",
        "//table/listing:labelled_files",
    ],
)

ff_test(
    name = "video_clips_test",
    deps = [
        ":video_clips",
        "//core/threads:work_meter",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//sampling:all_samplers",
        "//tests/support:ffmpeg_command",
    ],
)

ff_library(
    name = "video_inspection",
    implementation_deps = ["//datasets:inspection"],
    deps = [
        "//datasets:dataset",
        "//decode:video_reader",
    ],
)

ff_library(
    name = "listed_videos",
    srcs = [],
    deps = [
        "//datasets:listed_dataset",
        "//datasets:open_frames",
    ],
)

ff_library(
    name = "row_times",
    deps = [
        "//decode:frame_source",
        "//table/listing:labelled_files",
    ],
)
