# The package as the tests import it: the sources, with the module among them.
filegroup(
    name = "package",
    srcs = glob(["framefeed/**/*.py"]) + ["framefeed/_native.so"],
    tags = ["manual"],
    visibility = ["//python/tests:__pkg__"],
)

genrule(
    name = "module",
    srcs = ["//python/native:_native.so"],
    outs = ["framefeed/_native.so"],
    cmd = "cp $< $@",
    tags = ["manual"],
)
