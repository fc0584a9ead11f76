load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_python"])

ff_library(
    name = "frame_shrinker",
    implementation_deps = ["//decode/internal/video:frame_converter"],
    deps = ["//decode/internal/index:video_file"],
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
    name = "pack_video",
    implementation_deps = [
        ":frame_shrinker",
        ":packed_file",
        "//decode:audio_reader",
        "//decode/internal/video:decode_session",
        "//io:location",
    ],
    deps = [":mp4_writer"],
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
    implementation_deps = [
        ":packed_file",
        "//io:location",
    ],
    deps = [":pack_plan"],
)

ff_library(
    name = "leftovers",
    implementation_deps = [
        ":pack_video",
        "//decode:image_reader",
        "//io:list_files",
        "//table/listing:media",
    ],
    deps = [":copier"],
)

ff_test(
    name = "pack_video_test",
    data = ["//tests/formats:packed_v1.mp4"],
    deps = [
        ":pack_video",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ],
)
