load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "label_numbering",
    hdrs = [
        "label_numbering.h",
        "video_table.h",
    ],
    deps = [
        "//core:limits",
        "//core:status",
    ],
)

ff_library(
    name = "video_folder",
    deps = [
        ":label_numbering",
        "//io:list_files",
    ],
)

ff_library(
    name = "row_reader",
    deps = [":video_folder"],
)

ff_library(
    name = "video_list",
    deps = [
        ":row_reader",
        "//core:interrupt",
    ],
)

ff_component(
    name = "video_clips",
    implementation_deps = [
        ":video_folder",
        ":video_list",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//sampling:frame_sampler",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "video_list_test",
    deps = [":video_list"],
)

ff_test(
    name = "video_clips_test",
    deps = [
        ":video_clips",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//sampling:all_samplers",
        "//tests/support:ffmpeg_command",
    ],
)
