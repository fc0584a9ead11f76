"""Stand-ins for the rule sets that Bazel would download.

Only framefeed's own WORKSPACE calls this, so a consumer keeps the real ones.
"""

# What Bazel's own proto_library and //proto take from protobuf's repository.
_PROTOBUF = """
package(default_visibility = ["//visibility:public"])

alias(name = "protoc", actual = "@framefeed//third_party/protobuf:protoc")

[genrule(
    name = name + "_copy",
    srcs = ["@framefeed//third_party/protobuf:well_known_protos"],
    outs = ["google/protobuf/%s.proto" % name],
    cmd = "cp $$(ls $(SRCS) | grep /%s.proto) $@" % name,
) for name in ["any", "descriptor"]]

[proto_library(name = name + "_proto", srcs = ["google/protobuf/%s.proto" % name]) for name in ["any", "descriptor"]]
"""

def _forward(names):
    return "".join(["def %s(**kwargs):\n    native.%s(**kwargs)\n" % (n, n) for n in names])

def _one_file_impl(ctx):
    ctx.file("BUILD", ctx.attr.build)
    if "/" in ctx.attr.path:
        ctx.file(ctx.attr.path.rpartition("/")[0] + "/BUILD", "")
    ctx.file(ctx.attr.path, ctx.attr.text)

_one_file = repository_rule(_one_file_impl, attrs = {"build": attr.string(), "path": attr.string(), "text": attr.string()})

# buildifier: disable=unnamed-macro
def offline_rules():
    """Defines each stand-in under the name of the real repository."""
    _one_file(
        name = "rules_cc",
        path = "cc/defs.bzl",
        text = _forward(["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]),
    )
    _one_file(
        name = "rules_python",
        path = "python/defs.bzl",
        text = _forward(["py_binary", "py_library", "py_test"]),
    )
    _one_file(
        name = "bazel_skylib",
        path = "bzl_library.bzl",
        text = "def bzl_library(**kwargs):\n    pass\n",
    )
    _one_file(
        name = "com_google_protobuf",
        build = _PROTOBUF,
        path = "bazel/proto_library.bzl",
        text = _forward(["proto_library"]),
    )
