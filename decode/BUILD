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
        "//core/threads:cpu_count",
        "//decode/internal/cache:cached_description",
        "//decode/internal/video:index_store",
        "//decode/internal/video:video_pixels",
        "//kernels/gpu",
    ],
    visibility = PUBLIC,
    deps = [
        ":audio_reader",
        ":frame_source",
        "//io:byte_source",
    ],
)

ff_library(
    name = "audio_reader",
    implementation_deps = [
        "//core:status_marks",
        "//decode/internal/audio:audio_resampler",
        "//decode/internal/audio:audio_stream",
        "//decode/internal/audio:video_start",
        "//decode/internal/index:video_file",
    ],
    visibility = PUBLIC,
    deps = [
        "//core/data:tensor",
        "//io:byte_source",
    ],
)

ff_library(
    name = "clip_runs",
    implementation_deps = ["//decode/internal/video:frame_rings"],
    visibility = ["//:from_decode"],
    deps = [
        ":video_reader",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "clip_reader",
    implementation_deps = [
        ":clip_runs",
        ":stretch",
        "//core:limits",
        "//sampling/frames:clip_windows",
        "//sampling/frames:positions",
    ],
    visibility = PUBLIC,
    deps = [":video_reader"],
)

ff_test(
    name = "video_reader_test",
    deps = [
        ":video_reader",
        "//core/threads:interrupt",
        "//kernels:tone_map",
        "//tests/support:counting_source",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "index_cache_test",
    data = [
        "//tests/formats:index_v1.index",
        "//tests/formats:index_v2.index",
        "//tests/formats:index_v3.index",
    ],
    deps = [
        ":video_reader",
        "//decode/internal/index:saved_index",
        "//decode/internal/index:saved_index_proto",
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
    name = "clip_runs_test",
    deps = [
        ":clip_runs",
        "//core:random",
        "//core/threads:interrupt",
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

ff_library(
    name = "frame_source",
    implementation_deps = ["//render"],
    visibility = PUBLIC,
    deps = [
        "//core/data:picture",
        "//core/data:rational",
    ],
)

ff_library(
    name = "image_decoder",
    implementation_deps = ["//core:version"],
    visibility = ["//:from_decode"],
    deps = [
        "//core/data:picture",
        "//io:byte_source",
    ],
)

ff_library(
    name = "image_reader",
    implementation_deps = [
        "//core/threads:interrupt",
        "//decode/internal/frames:frame_renderer",
        "//decode/internal/frames:frame_shrinker",
        "//decode/internal/images:cached_image",
        "//decode/internal/images:image_bands",
        "//decode/internal/images:image_bytes",
        "//decode/internal/images:image_identity",
        "//decode/internal/images:plain_jpeg",
        "//io:location",
        "//kernels:renderer",
        "//kernels/gpu:gpu_staging",
        "//render:scratch",
    ],
    visibility = PUBLIC,
    deps = [
        ":image_decoder",
        "//io:media_names",
    ],
)

ff_library(
    name = "voc_palette",
    srcs = [],
)

ff_library(
    name = "label_files",
    implementation_deps = [
        ":voc_palette",
        "//decode/codecs:png_rows",
        "//decode/internal/cache:cached_picture",
        "//decode/internal/images:image_bytes",
        "//io:location",
        "//render:scratch",
    ],
    visibility = ["//:from_decode"],
    deps = [":image_decoder"],
)

ff_library(
    name = "label_counts",
    visibility = ["//:from_decode"],
    deps = ["//core/data:tensor"],
)

ff_library(
    name = "label_png",
    implementation_deps = [
        ":label_files",
        ":voc_palette",
        "//decode/codecs:png_rows",
        "//decode/internal/images:image_bytes",
        "//io:write_file",
        "//third_party/libpng",
    ],
    visibility = PUBLIC,
    deps = ["//core/data:picture"],
)

ff_library(
    name = "frame_folder_reader",
    implementation_deps = [
        ":image_reader",
        "//core:lru_cache",
        "//core/threads:interrupt",
        "//decode/codecs:jpeg_decoder",
        "//decode/codecs:png_decoder",
        "//decode/internal/images:image_identity",
        "//io:frame_names",
        "//io:location",
        "//kernels:renderer",
        "//kernels/gpu",
    ],
    visibility = PUBLIC,
    deps = [
        ":frame_source",
        ":image_decoder",
    ],
)

ff_test(
    name = "image_reader_test",
    deps = [
        ":image_reader",
        "//core:random",
        "//decode/codecs:all_image_decoders",
        "//tests/support:ffmpeg_command",
        "//third_party/opencv:imgcodecs",
    ],
)

ff_test(
    name = "frame_folder_reader_test",
    deps = [
        ":frame_folder_reader",
        ":label_png",
    ],
)

ff_library(
    name = "stretch",
    visibility = ["//:from_decode"],
    deps = [
        ":frame_source",
        "//sampling:frame_sampler",
    ],
)

ff_test(
    name = "video_times_test",
    deps = [
        ":audio_reader",
        ":stretch",
        ":video_reader",
        "//sampling:interval",
        "//sampling:uniform",
        "//tests/support:ffmpeg_command",
        "//tests/support:samplers",
    ],
)

ff_test(
    name = "long_videos_test",
    deps = [
        ":video_reader",
        "//tests/support:counting_source",
        "//tests/support:ffmpeg_command",
    ],
)

ff_library(
    name = "file_header",
    implementation_deps = [
        "//decode/internal/ffmpeg:demuxer",
        "//decode/internal/ffmpeg:video_stream",
    ],
    visibility = ["//:from_decode"],
    deps = [
        "//core/data:sample",
        "//io:byte_source",
    ],
)

ff_test(
    name = "file_header_test",
    deps = [
        ":file_header",
        "//tests/support:ffmpeg_command",
    ],
)
