load("//tools/build:defs.bzl", "ff_library", "ff_test")

ff_test(
    name = "exactness_test",
    deps = [
        "//decode:video_reader",
        "//tests/support:mp4_edits",
        "//tests/support:plane_check",
        "//tests/support:reader_check",
    ],
)

ff_test(
    name = "real_videos_test",
    tags = ["manual"],
    deps = [
        "//decode:video_reader",
        "//tests/support:plane_check",
    ],
)

ff_test(
    name = "damage_test",
    deps = [
        "//core:random",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "resources_test",
    # Freed blocks in glibc's per-thread cache would count as memory in use.
    env = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"},
    deps = [
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "config_test",
    data = [
        "//:docs/reference.md",
        "//python:generated",
    ] + ["//tests/formats:config_v1." + syntax for syntax in [
        "json",
        "textproto",
        "yaml",
    ]],
    deps = [
        "//core/config:config_template",
        "//core/config:python_classes",
        "//datasets:all_datasets",
        "//loader",
        "//loader/batch_transforms:mix_up",
        "//sampling:all_samplers",
        "//tests/support:ffmpeg_command",
        "//transforms:all_transforms",
    ],
)

ff_test(
    name = "failed_reads_test",
    deps = [
        "//decode:audio_reader",
        "//decode:image_reader",
        "//decode:video_reader",
        "//decode/codecs:all_image_decoders",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "preconditions_test",
    deps = [
        "//sampling:group_sampler",
        "//tests/support:pictures",
    ],
)

# Other repositories include these without a precompiled header, which would hide a missing include.
ff_library(
    name = "public_headers",
    hdrs = [],
    precompiled = None,
    deps = [
        "//core/config:registry",
        "//decode:audio_reader",
        "//decode:clip_reader",
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//decode:label_png",
        "//kernels/gpu:device_tensor",
        "//loader",
        "//loader/video_loader",
        "//pipeline:batch_transform",
        "//sampling:frame_sampler",
        "//sampling:group_sampler",
        "//sampling:order",
        "//transforms:geometry",
        "//transforms:picture_edits",
        "//transforms:transform",
        "//transforms/base:geometric_transform",
        "//transforms/color:color_transform",
    ],
)

ff_test(
    name = "generated_videos_test",
    deps = [
        "//decode:video_reader",
        "//tests/support:plane_check",
        "//tests/support:random_video",
        "//tests/support:reader_check",
    ],
)

ff_test(
    name = "machine_faults_test",
    tags = ["own_allocator"],
    deps = [
        "//core:text",
        "//datasets/video_clips",
        "//decode:audio_reader",
        "//decode:image_reader",
        "//decode:video_reader",
        "//decode/codecs:all_image_decoders",
        "//loader",
        "//sampling:strided",
        "//tests/support:fault_injection",
        "//tests/support:ffmpeg_command",
        "//transforms:random_crop",
    ],
)
