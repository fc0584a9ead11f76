"""Finding, decoding and resampling a stretch of sound."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "audio_packets",
    deps = [
        "//core:packed_rows",
        "//decode/internal/ffmpeg:demuxer",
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
        "//core:limits",
        "//core:status",
        "//decode/internal/ffmpeg",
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
