load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_python"])

ff_library(
    name = "frame_shrinker",
    implementation_deps = ["//decode/internal:frame_converter"],
    deps = ["//decode/internal:video_file"],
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
        "//decode/internal:ffmpeg",
    ],
)

ff_library(
    name = "pack_video",
    implementation_deps = [
        ":frame_shrinker",
        "//decode:audio_reader",
        "//decode/internal:decode_session",
        "//io:location",
    ],
    deps = [":mp4_writer"],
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
