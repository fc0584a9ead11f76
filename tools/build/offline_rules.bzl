"""Stand-ins for the rule sets that Bazel's built-in toolchains would download.

Only framefeed's own WORKSPACE calls this, so a consumer keeps the real ones.
"""

def _forward(names):
    return "".join(["def %s(**kwargs):\n    native.%s(**kwargs)\n" % (n, n) for n in names])

def _one_file_impl(ctx):
    ctx.file("BUILD", "")
    ctx.file(ctx.attr.path.rpartition("/")[0] + "/BUILD" if "/" in ctx.attr.path else "BUILD", "")
    ctx.file(ctx.attr.path, ctx.attr.text)

_one_file = repository_rule(_one_file_impl, attrs = {"path": attr.string(), "text": attr.string()})

# buildifier: disable=unnamed-macro
def offline_rules():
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
