# The package as the tests import it: the sources, with the module among them.
filegroup(
    name = "package",
    srcs = glob(["framefeed/**/*.py"]) + ["framefeed/_native.so"],
    # This brings the module's shared libraries.
    data = ["//python/native:_native.so"],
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

# What //tools:generate writes, for the test that it is current.
filegroup(
    name = "generated",
    srcs = [
        "framefeed/_config_keys.py",
        "framefeed/batch_transforms.py",
        "framefeed/datasets.py",
        "framefeed/orders.py",
        "framefeed/samplers.py",
        "framefeed/transforms.py",
    ],
    visibility = ["//tests:__pkg__"],
)
