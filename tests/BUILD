load("//tools/build:defs.bzl", "ff_test")

ff_test(
    name = "exactness_test",
    deps = ["//tests/support:plane_check"],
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
    deps = [
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ],
)

ff_test(
    name = "config_test",
    data = ["//:docs/reference.md"] + ["//tests/formats:config_v1." + syntax for syntax in [
        "json",
        "textproto",
        "yaml",
    ]],
    deps = [
        "//core/config:config_template",
        "//datasets:all_datasets",
        "//loader",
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
