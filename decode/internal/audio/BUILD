"""Finding, decoding and resampling a stretch of sound."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "audio_packets",
    deps = [
        "//decode/internal/ffmpeg:demuxer",
        "//core:packed_rows",
    ],
)

ff_library(
    name = "audio_stream",
    deps = [
        ":audio_packets",
        "//decode/internal/ffmpeg:decoder",
    ],
)

ff_library(
    name = "audio_resampler",
    deps = [
        "//decode/internal/ffmpeg:ffmpeg",
        "//core:limits",
        "//core:status",
    ],
)

ff_library(
    name = "video_start",
    implementation_deps = [
        "//decode/internal/ffmpeg:decoder",
        "//decode/internal/ffmpeg:demuxer",
        "//decode/internal/ffmpeg:video_stream",
    ],
    deps = ["//io:byte_source"],
)
