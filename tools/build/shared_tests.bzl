"""Small tests that share one compile and one binary, and still have a target each."""

load(":defs.bzl", "ff_binary", "ff_library")

def _part_test_impl(ctx):
    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = program, target_file = ctx.executable.binary, is_executable = True)
    return [DefaultInfo(executable = program, runfiles = ctx.attr.binary[DefaultInfo].default_runfiles)]

_part_test = rule(
    _part_test_impl,
    attrs = {"binary": attr.label(executable = True, cfg = "target")},
    test = True,
)

def ff_component_tests(name, components, deps):
    """Defines COMPONENT_test for each component, which runs the tests of COMPONENT_test.cc.

    The files are compiled as one, so their helpers need distinct names.

    Args:
      name: The shared binary's name.
      components: The names of targets in this package.
      deps: What the tests need besides those.
    """
    sources = [component + "_test.cc" for component in components]
    paths = [native.package_name() + "/" + source for source in sources]
    native.genrule(
        name = name + "_source",
        testonly = True,
        outs = [name + ".cc"],
        cmd = "printf '#include \"%%s\"\\n' %s >$@" % " ".join(paths),
    )
    ff_library(
        name = name + "_library",
        testonly = True,
        srcs = [name + ".cc"],
        hdrs = [],
        precompiled = "testing",
        textual_hdrs = sources,
        deps = components + deps,
        alwayslink = True,
    )
    ff_binary(name = name, testonly = True, srcs = [], deps = [name + "_library", "//tests/support:run_one_file"])
    for component, path in zip(components, paths):
        _part_test(name = component + "_test", args = [path], binary = name)
