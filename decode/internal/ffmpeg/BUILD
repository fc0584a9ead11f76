"""FFmpeg's demuxers and decoders as C++ objects, with guards against their known faults."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "ffmpeg",
    deps = [
        "//core:status",
        "//third_party/ffmpeg",
    ],
)

ff_library(
    name = "demuxer",
    deps = [
        ":ffmpeg",
        "//core:limits",
        "//core/threads:interrupt",
        "//io:byte_source",
    ],
)

ff_library(
    name = "vp9_thread_guard",
    deps = [":ffmpeg"],
)

ff_library(
    name = "h264_thread_guard",
    implementation_deps = ["//decode/internal/bitstream:nal_units"],
    deps = [":ffmpeg"],
)

ff_library(
    name = "decoder",
    deps = [
        ":ffmpeg",
        ":h264_thread_guard",
        ":vp9_thread_guard",
        "//core:limits",
        "//core:status",
    ],
)

ff_library(
    name = "video_stream",
    deps = [
        ":ffmpeg",
        "//core:limits",
        "//kernels:image_view",
    ],
)
