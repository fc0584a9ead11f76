"""Every released label and header path that has moved. They keep working through these tables."""

# From the released label to today's.
MOVED_TARGETS = {
    "//core:interrupt": "//core/threads:interrupt",
    "//core:picture": "//core/data:picture",
    "//core:proto_comments": "//core/config:proto_comments",
    "//core:rational": "//core/data:rational",
    "//core:registry": "//core/config:registry",
    "//core:sample": "//core/data:sample",
    "//core:tensor": "//core/data:tensor",
}

# From the released path to today's, both after `framefeed/`.
MOVED_HEADERS = {
    "core/buffer_pool.h": "core/data/buffer_pool.h",
    "core/interrupt.h": "core/threads/interrupt.h",
    "core/per_process.h": "core/threads/per_process.h",
    "core/picture.h": "core/data/picture.h",
    "core/pixel_source.h": "core/data/pixel_source.h",
    "core/proto_comments.h": "core/config/proto_comments.h",
    "core/rational.h": "core/data/rational.h",
    "core/registry.h": "core/config/registry.h",
    "core/sample.h": "core/data/sample.h",
    "core/tensor.h": "core/data/tensor.h",
}

# buildifier: disable=unnamed-macro
def moved_targets():
    """Defines the aliases that belong to the calling package."""
    for old, new in MOVED_TARGETS.items():
        package, name = old.removeprefix("//").split(":")
        if package == native.package_name():
            native.alias(name = name, actual = new, visibility = ["//visibility:public"])

def forwarding_deps(name):
    """What a target of the calling package needs so that its dependents find the released paths."""
    label = "//%s:%s" % (native.package_name(), name)
    return ["//forwarding:headers"] if label in MOVED_TARGETS.values() else []

def _forwarding_headers_impl(ctx):
    headers = []
    for old, new in MOVED_HEADERS.items():
        headers.append(ctx.actions.declare_file(old))
        ctx.actions.write(headers[-1], '#include "framefeed/%s"\n' % new)
    return [DefaultInfo(files = depset(headers))]

forwarding_headers = rule(_forwarding_headers_impl, doc = "Writes a header at each released path.")
