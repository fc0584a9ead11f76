load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

ff_library(
    name = "video_reader",
    srcs = [
        "index_cache.cc",
        "video_reader.cc",
    ],
    hdrs = [
        "index_cache.h",
        "video_reader.h",
    ],
    implementation_deps = [
        "//core:cpu_count",
        "//core:lru_cache",
        "//decode/internal:saved_index",
        "//decode/internal:video_pixels",
        "//io:write_file",
    ],
    visibility = PUBLIC,
    deps = [
        "//core:picture",
        "//core:rational",
        "//io:byte_source",
    ],
)

ff_library(
    name = "audio_reader",
    implementation_deps = [
        "//decode/internal:audio_resampler",
        "//decode/internal:audio_stream",
        "//decode/internal:video_stream",
    ],
    visibility = PUBLIC,
    deps = [
        "//core:tensor",
        "//io:byte_source",
    ],
)

ff_library(
    name = "clip_reader",
    implementation_deps = [
        "//core:limits",
        "//sampling:clip_windows",
        "//sampling:positions",
    ],
    visibility = PUBLIC,
    deps = [":video_reader"],
)

ff_test(
    name = "video_reader_test",
    deps = [
        ":video_reader",
        "//core:interrupt",
        "//tests/support:counting_source",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "index_cache_test",
    data = ["//tests/formats:index_v1.index"],
    deps = [
        ":video_reader",
        "//decode/internal:saved_index",
        "//io:list_files",
        "//tests/support:counting_source",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "audio_reader_test",
    deps = [
        ":audio_reader",
        ":video_reader",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "clip_reader_test",
    deps = [
        ":clip_reader",
        "//tests/support:ffmpeg_command",
    ],
)
