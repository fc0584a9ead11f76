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
    "//transforms:auto_resized_crop_video": "//transforms/scepter:auto_resized_crop_video",
    "//transforms:color_jitter_general": "//transforms/scepter:color_jitter_general",
    "//transforms:decode_video_to_tensor": "//transforms/scepter:decode_video_to_tensor",
    "//transforms:flexible_crop_xl": "//transforms/scepter:flexible_crop_xl",
    "//transforms:flexible_resize": "//transforms/scepter:flexible_resize",
    "//transforms:host_types": "//transforms/scepter:host_types",
    "//transforms:load_image_from_file": "//transforms/scepter:load_image_from_file",
    "//transforms:load_video_from_file": "//transforms/scepter:load_video_from_file",
    "//transforms:load_video_from_frame_list": "//transforms/scepter:load_video_from_frame_list",
    "//transforms:template_str": "//transforms/scepter:template_str",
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
    "transforms/auto_resized_crop_video.pb.h": "transforms/scepter/auto_resized_crop_video.pb.h",
    "transforms/color_jitter_general.pb.h": "transforms/scepter/color_jitter_general.pb.h",
    "transforms/decode_video_to_tensor.pb.h": "transforms/scepter/decode_video_to_tensor.pb.h",
    "transforms/flexible_crop_xl.pb.h": "transforms/scepter/flexible_crop_xl.pb.h",
    "transforms/flexible_resize.pb.h": "transforms/scepter/flexible_resize.pb.h",
    "transforms/host_types.pb.h": "transforms/scepter/host_types.pb.h",
    "transforms/load_image_from_file.pb.h": "transforms/scepter/load_image_from_file.pb.h",
    "transforms/load_video_from_file.pb.h": "transforms/scepter/load_video_from_file.pb.h",
    "transforms/load_video_from_frame_list.pb.h": "transforms/scepter/load_video_from_frame_list.pb.h",
    "transforms/sample_type.pb.h": "transforms/scepter/sample_type.pb.h",
    "transforms/template_str.pb.h": "transforms/scepter/template_str.pb.h",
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
