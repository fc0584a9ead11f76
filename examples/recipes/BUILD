filegroup(
    name = "recipes",
    srcs = glob(["*.yaml"]),
    visibility = ["//python/tests:__pkg__"],
)
