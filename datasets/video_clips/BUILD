load("//tools/build:defs.bzl", "ff_component", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_component(
    name = "video_clips",
    implementation_deps = [
        "//datasets:clip_frames",
        "//datasets/listing:labelled_files",
        "//decode:audio_reader",
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//decode:video_reader",
    ],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "video_clips_test",
    deps = [
        ":video_clips",
        "//decode:audio_reader",
        "//decode:video_reader",
        "//sampling:all_samplers",
        "//tests/support:ffmpeg_command",
    ],
)
