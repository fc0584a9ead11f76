"""A video's index of packets and frames: building it, checking it and saving it."""

load("//tools/build:defs.bzl", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "video_index",
    srcs = [],
    deps = [
        "//core:packed_rows",
        "//core/data:picture",
        "//kernels:image_view",
    ],
)

ff_library(
    name = "packet_reader",
    deps = [
        ":video_index",
        "//decode/internal/ffmpeg:demuxer",
    ],
)

ff_library(
    name = "index_builder",
    srcs = [
        "index_from_decode.cc",
        "index_from_packets.cc",
        "mp4_table.cc",
        "packet_checker.cc",
        "packet_log.cc",
        "packet_outline.cc",
    ],
    hdrs = [
        "index_builder.h",
        "mp4_table.h",
        "packet_checker.h",
        "packet_log.h",
        "packet_outline.h",
    ],
    deps = [
        ":frame_times",
        ":packet_reader",
        ":video_index",
        "//decode/internal/bitstream:packet_inspector",
        "//decode/internal/ffmpeg:decoder",
        "//decode/internal/ffmpeg:demuxer",
        "//decode/internal/ffmpeg:video_stream",
        "//io:location",
        "//io/formats:iso_boxes",
    ],
)

ff_library(
    name = "video_file",
    deps = [
        ":index_builder",
        "//core/data:rational",
        "//core/threads:per_process",
        "//decode/internal/ffmpeg:video_stream",
    ],
)

ff_library(
    name = "table_surprises",
    deps = [
        ":video_file",
        "//decode/internal/bitstream:packet_inspector",
    ],
)

ff_proto(name = "saved_index_proto")

ff_library(
    name = "saved_index",
    implementation_deps = [
        ":saved_index_proto",
        "//decode/internal/ffmpeg",
    ],
    precompiled = "protobuf",
    deps = [":video_index"],
)

ff_library(
    name = "frame_times",
    deps = [":video_index"],
)

ff_test(
    name = "mp4_table_test",
    deps = [
        ":video_file",
        "//tests/support:ffmpeg_command",
        "//tests/support:mp4_edits",
    ],
)
