"""Precompiled headers for GCC, made by an ordinary cc_library.

That gives them the compiler and the flags of whoever builds, in any repository. GCC takes NAME.h.gch
where it finds one that fits its flags, and every compiler falls back to NAME.h.
"""

load("@rules_cc//cc:defs.bzl", "cc_library")

# Contraction stays off so that sampled indices, boxes and colours are the same on every machine.
# GCC takes this setting from the precompiled header, whatever a source asks for, so both need it.
NO_CONTRACTION = ["-ffp-contract=off"]

# A header fits only sources with these same flags. Bazel may compile a source twice, with and
# without -fPIC, so that flag is always given.
_COPTS = {
    "common": ["-fPIC"],
    "protobuf": ["-fPIC"],
    # Optimising a test's assertions takes longer than running them.
    "testing": ["-fPIC", "-O0", "-U_FORTIFY_SOURCE"],
}

def precompiled_copts(name):
    """The flags that put the header `name` before a source."""
    return _COPTS[name] + ["-include", "framefeed/tools/build/precompiled/%s.h" % name]

def precompiled_library(name):
    """The dependency of such a source."""
    return Label(":" + name)

def precompiled_file(name):
    """For additional_compiler_inputs. Bazel cannot see which headers a precompiled one stands for."""
    return Label(":%s_file" % name)

def _object_file_impl(ctx):
    compiled = ctx.attr.library[OutputGroupInfo].compilation_outputs.to_list()[0]
    ctx.actions.symlink(output = ctx.outputs.out, target_file = compiled)

_object_file = rule(_object_file_impl, attrs = {"library": attr.label(), "out": attr.output()})

def precompiled_header(name, deps, visibility = None):
    """Defines `name`, a library of NAME.h with its precompiled form beside it.

    Args:
      name: A key of _COPTS.
      deps: The libraries whose headers it includes.
      visibility: The library's visibility.
    """
    headers = depset(["common.h", name + ".h"]).to_list()
    paths = {"include_prefix": "framefeed", "strip_include_prefix": "/"}
    cc_library(
        name = name + "_compiled",
        srcs = ["empty.cc"],
        hdrs = headers,
        copts = ["-x", "c++-header"] + NO_CONTRACTION + precompiled_copts(name),
        # With these, Bazel would expect a second output.
        features = ["-per_object_debug_info", "-thin_lto"],
        tags = ["manual"],
        deps = deps,
        **paths
    )
    _object_file(name = name + "_gch", library = name + "_compiled", out = name + ".h.gch", tags = ["manual"])
    native.filegroup(
        name = name + "_file",
        srcs = select({":disabled": [], "//conditions:default": [name + ".h.gch"]}),
        tags = ["manual"],
        visibility = visibility,
    )
    cc_library(
        name = name,
        hdrs = headers + [name + "_file"],
        tags = ["manual"],
        visibility = visibility,
        deps = deps,
        **paths
    )
