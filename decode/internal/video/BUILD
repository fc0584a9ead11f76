"""From a request for frames to their pixels: the plan, the session and the decoders' pool."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "decode_plan",
    deps = ["//decode/internal/index:video_index"],
)

ff_library(
    name = "frame_tracker",
    deps = [
        "//decode/internal/ffmpeg:decoder",
        "//decode/internal/index:video_index",
    ],
)

ff_library(
    name = "decode_session",
    implementation_deps = [
        ":cpu_device",
        "//decode/internal/index:table_surprises",
    ],
    deps = [
        ":decode_device",
        ":decode_plan",
        ":frame_tracker",
        "//decode/internal/bitstream:packet_inspector",
        "//decode/internal/index:packet_reader",
        "//decode/internal/index:video_file",
    ],
)

ff_library(
    name = "frame_converter",
    deps = [
        "//decode/internal/frames:frame_renderer",
        "//decode/internal/frames:frame_shrinker",
        "//decode/internal/index:video_file",
    ],
)

ff_library(
    name = "video_pixels",
    implementation_deps = [
        ":cpu_device",
        ":parallel_decode",
        "//core:status_marks",
        "//decode/internal/nvdec:nvdec_device",
        "//decode/internal/nvdec:nvdec_frames",
    ],
    deps = [
        ":decode_session",
        ":decoder_pool",
        ":frame_converter",
        ":frame_rings",
        "//core/threads:per_process",
        "//decode/internal/cache:cached_video",
    ],
)

ff_library(
    name = "frame_rings",
    implementation_deps = ["//core/threads:interrupt"],
    deps = [
        ":decode_session",
        "//core/threads:per_process",
    ],
)

ff_test(
    name = "decode_plan_test",
    deps = [":decode_plan"],
)

ff_library(
    name = "decode_device",
    srcs = [],
    deps = [
        "//core:status_marks",
        "//decode/internal/bitstream:packet_inspector",
        "//decode/internal/ffmpeg:decoder",
    ],
)

ff_library(
    name = "cpu_device",
    deps = [
        ":decode_device",
        "//decode/internal/index:video_file",
    ],
)

ff_library(
    name = "index_store",
    implementation_deps = [
        "//decode/internal/bitstream:packet_inspector",
        "//decode/internal/cache:cached_description",
        "//decode/internal/index:saved_index",
    ],
    deps = [
        ":decoder_pool",
        "//core:shared_cache",
        "//decode/internal/audio:audio_stream",
        "//decode/internal/index:video_file",
        "//io/caches:cache_folder",
        "//io/caches:disk_cache",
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
