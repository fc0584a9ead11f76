"""Single images."""

from typing import Any, Literal

from numpy.typing import NDArray

from framefeed import _native
from framefeed._errors import ConfigError
from framefeed._pixels import Mode, native_mode
from framefeed._sources import Source, SourceLike


def read_image(
    source: SourceLike,
    *,
    mode: Mode = "auto",
    rgb_order: Literal["RGB", "BGR"] = "RGB",
    alpha: Literal["over_white", "drop"] = "over_white",
    exif_orientation: bool = True,
    allow_truncated: bool = False,
    device: object = "cpu",
) -> NDArray[Any]:
    """An image as (H, W, C). A photo is uint8 RGB, as a viewer shows it.

    Args:
        source: A path, a URL, bytes, or a seekable binary file. The format is told by content.
        mode: "unchanged" gives the channels and the type that a PNG, TIFF, JPEG or NPY file has.
            "auto" does so for files that have no RGB form, which "rgb" refuses.
        rgb_order: The order of the channels.
        alpha: What becomes of transparency.
        exif_orientation: Turns the picture as its EXIF tag says.
        allow_truncated: Gives what there is of a JPEG or PNG that is cut short, instead of a
            DecodeError.
        device: With a GPU such as "cuda:0", the result is a DeviceArray.
    """
    if rgb_order.upper() not in ("RGB", "BGR"):
        raise ConfigError(f"rgb_order is 'RGB' or 'BGR', not {rgb_order!r}")
    if alpha not in ("over_white", "drop"):
        raise ConfigError(f"alpha is 'over_white' or 'drop', not {alpha!r}")
    options = (
        rgb_order.upper() == "BGR",
        alpha == "drop",
        bool(exif_orientation),
        bool(allow_truncated),
        native_mode(mode),
    )
    return _native.open_image(Source(source).native, *options).render_on(str(device))


def image_size(source: SourceLike, *, exif_orientation: bool = True) -> tuple[int, int]:
    """The height and width that `read_image` would give, from the header alone."""
    return _native.open_image(
        Source(source).native, False, False, bool(exif_orientation), False, _native.ImageMode.RGB
    ).size()
