filegroup(
    name = "recipes",
    srcs = glob(["*.yaml"]),
    visibility = [
        "//python/tests:__pkg__",
        "//tools/command/pack:__pkg__",
    ],
)
