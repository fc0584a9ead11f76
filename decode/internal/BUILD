"""The parts of the readers. FFmpeg's types stay in here."""

load("//tools/build:defs.bzl", "ff_library", "ff_proto", "ff_test")

package(default_visibility = [
    "//decode:__subpackages__",
    "//tests:__subpackages__",
    "//tools/command/pack:__pkg__",
])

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
    implementation_deps = [":nal_units"],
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
    name = "nal_units",
    deps = [":bit_reader"],
)

ff_library(
    name = "bit_reader",
    srcs = [],
)

ff_library(
    name = "av1_headers",
    deps = [":bit_reader"],
)

ff_library(
    name = "packet_inspector",
    deps = [
        ":av1_headers",
        ":ffmpeg",
        ":nal_units",
        "//core:precondition",
    ],
)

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
    name = "decode_plan",
    deps = [":video_index"],
)

ff_library(
    name = "packet_reader",
    deps = [
        ":demuxer",
        ":video_index",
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
        ":decoder",
        ":demuxer",
        ":frame_times",
        ":packet_inspector",
        ":packet_reader",
        ":video_index",
        ":video_stream",
        "//io:iso_boxes",
        "//io:location",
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

ff_library(
    name = "video_file",
    deps = [
        ":index_builder",
        ":video_stream",
        "//core/data:rational",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "table_surprises",
    deps = [
        ":packet_inspector",
        ":video_file",
    ],
)

ff_library(
    name = "frame_tracker",
    deps = [
        ":decoder",
        ":video_index",
    ],
)

ff_library(
    name = "decode_session",
    implementation_deps = [
        ":cpu_device",
        ":table_surprises",
    ],
    deps = [
        ":decode_device",
        ":decode_plan",
        ":frame_tracker",
        ":packet_inspector",
        ":packet_reader",
        ":video_file",
    ],
)

ff_library(
    name = "frame_converter",
    deps = [
        ":video_file",
        "//core/threads:work_meter",
        "//kernels:renderer",
        "//kernels:tone_map",
    ],
)

ff_proto(name = "saved_index_proto")

ff_library(
    name = "saved_index",
    implementation_deps = [
        ":ffmpeg",
        ":saved_index_proto",
    ],
    precompiled = "protobuf",
    deps = [":video_index"],
)

ff_library(
    name = "video_pixels",
    implementation_deps = [
        ":cpu_device",
        ":nvdec_device",
        ":nvdec_frames",
        ":parallel_decode",
        "//core:status_marks",
    ],
    deps = [
        ":decode_session",
        ":decoder_pool",
        ":frame_converter",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "audio_packets",
    deps = [
        ":demuxer",
        "//core:packed_rows",
    ],
)

ff_library(
    name = "audio_stream",
    deps = [
        ":audio_packets",
        ":decoder",
    ],
)

ff_library(
    name = "audio_resampler",
    deps = [
        ":ffmpeg",
        "//core:limits",
        "//core:status",
    ],
)

ff_test(
    name = "decode_plan_test",
    deps = [":decode_plan"],
)

ff_library(
    name = "image_bytes",
    implementation_deps = [],
    deps = [
        "//core/data:tensor",
        "//io:byte_source",
        "//render:scratch",
    ],
)

ff_library(
    name = "cuda_frames",
    srcs = [],
    deps = [":ffmpeg"],
)

ff_library(
    name = "plain_jpeg",
    deps = ["//kernels:image_view"],
)

ff_library(
    name = "decode_device",
    srcs = [],
    deps = [
        ":decoder",
        ":packet_inspector",
        "//core:status_marks",
    ],
)

ff_library(
    name = "cpu_device",
    deps = [
        ":decode_device",
        ":video_file",
    ],
)

ff_library(
    name = "nvdec_frames",
    implementation_deps = [
        ":cuda_frames",
        ":frame_converter",
    ],
    deps = [
        ":video_file",
        "//kernels/gpu:gpu_staging",
    ],
)

ff_library(
    name = "nvdec_decoder",
    implementation_deps = [":cuda_frames"],
    deps = [
        ":decoder",
        ":video_file",
        "//kernels/gpu",
    ],
)

ff_library(
    name = "nvdec_device",
    implementation_deps = [
        ":nvdec_decoder",
        ":nvdec_frames",
    ],
    deps = [
        ":decode_device",
        ":video_file",
        "//kernels/gpu",
    ],
)

ff_library(
    name = "frame_times",
    deps = [":video_index"],
)

ff_library(
    name = "video_start",
    implementation_deps = [
        ":decoder",
        ":demuxer",
        ":video_stream",
    ],
    deps = ["//io:byte_source"],
)

ff_library(
    name = "image_identity",
    srcs = [],
    deps = ["//decode:image_decoder"],
)

ff_library(
    name = "index_store",
    implementation_deps = [
        ":packet_inspector",
        ":saved_index",
    ],
    deps = [
        ":audio_stream",
        ":decoder_pool",
        ":video_file",
        "//core:shared_cache",
        "//io:cache_folder",
    ],
)

ff_library(
    name = "decoder_pool",
    deps = [
        ":decode_session",
        ":frame_converter",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "parallel_decode",
    implementation_deps = ["//core/threads:ordered_workers"],
    deps = [":decode_session"],
)

ff_test(
    name = "parallel_decode_test",
    deps = [
        ":parallel_decode",
        "//decode:video_reader",
        "//tests/support:counting_source",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "mp4_table_test",
    deps = [
        ":video_file",
        "//tests/support:ffmpeg_command",
        "//tests/support:mp4_edits",
    ],
)
