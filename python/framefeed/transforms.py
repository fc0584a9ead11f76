# `tools/bazel run //tools:generate` writes this file from the options messages. Do not edit.
"""The transforms of a config, as typed classes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from framefeed.options import Options, TransformLike, TransformOptions, _keeps_arguments

__all__ = [
    "AugMix",
    "AutoAugment",
    "AutoResizedCropVideo",
    "CenterCrop",
    "CenterCropVideo",
    "ColorJitter",
    "ColorJitterGeneral",
    "Compose",
    "ConvertBoundingBoxFormat",
    "DecodeVideoToTensor",
    "DuringEpochs",
    "FitBoxesToMasks",
    "FitBucket",
    "FiveCrop",
    "FixedSizeCrop",
    "FlexibleCenterCrop",
    "FlexibleCropXL",
    "FlexibleResize",
    "GaussianBlur",
    "GaussianNoise",
    "Grayscale",
    "Identity",
    "ImageToTensor",
    "KeepObjects",
    "Letterbox",
    "LoadCvImageFromFile",
    "LoadImageFromFile",
    "LoadImageFromFileList",
    "LoadPILImageFromFile",
    "LoadVideoFromFile",
    "LoadVideoFromFrameList",
    "Normalize",
    "NormalizeLevels",
    "NormalizeVideo",
    "Pad",
    "PadToMultiple",
    "PaddingMask",
    "Paired",
    "PerFrame",
    "RGB",
    "RandAugment",
    "RandomAdjustSharpness",
    "RandomAffine",
    "RandomApply",
    "RandomAutocontrast",
    "RandomChannelPermutation",
    "RandomChoice",
    "RandomCrop",
    "RandomEqualize",
    "RandomErasing",
    "RandomGrayscale",
    "RandomHSV",
    "RandomHorizontalFlip",
    "RandomHorizontalFlipVideo",
    "RandomInvert",
    "RandomIoUCrop",
    "RandomOrder",
    "RandomPerspective",
    "RandomPhotometricDistort",
    "RandomPosterize",
    "RandomResizedCrop",
    "RandomResizedCropVideo",
    "RandomRotation",
    "RandomShortestSize",
    "RandomSizeCrop",
    "RandomSolarize",
    "RandomSolarizeAdd",
    "RandomVerticalFlip",
    "RandomZoomOut",
    "Rename",
    "RenameMeta",
    "Resize",
    "ResizeToBudget",
    "ResizeVideo",
    "ResizeWithin",
    "SanitizeBoundingBoxes",
    "ScaleJitter",
    "Select",
    "TemplateStr",
    "TenCrop",
    "TensorToGPU",
    "ToDtype",
    "ToImage",
    "ToNumpy",
    "ToTensor",
    "TrivialAugmentWide",
    "UniformTemporalSubsample",
    "VideoToTensor",
    "Views",
]


@_keeps_arguments
class AugMix(TransformOptions):
    """Blends uint8 pictures with several randomly changed copies of themselves, as
    torchvision's AugMix does. Boxes, masks and keypoints cannot follow that.

    Args:
        severity: The number of strengths, out of ten, that are drawn from.
        mixture_width: The number of copies.
        chain_depth: The number of changes to each copy. Below 1, it is drawn from 1 to 3.
        alpha: The parameter of the Dirichlet distributions that the blend's weights are
            drawn from.
        all_ops: Also draws changes of brightness, saturation, contrast and sharpness.
        interpolation: How pixels are made from their neighbours. One of: bilinear, nearest,
            bicubic.
        fill: The level of what comes from outside, for all channels or for each.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    severity: int
    mixture_width: int
    chain_depth: int
    alpha: float
    all_ops: bool
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    fill: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        severity: int = 3,
        mixture_width: int = 3,
        chain_depth: int = -1,
        alpha: float = 1,
        all_ops: bool = True,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        fill: float | Sequence[float] = 0,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class AutoAugment(TransformOptions):
    """Applies one of 25 learned pairs of changes in colour or geometry to uint8 pictures,
    as torchvision's AutoAugment does.

    Args:
        policy: The dataset that the pairs were learned on. One of: imagenet, cifar10, svhn.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        fill: The level of what comes from outside, for all channels or for each.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    policy: Literal["imagenet", "cifar10", "svhn"]
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    fill: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        policy: Literal["imagenet", "cifar10", "svhn"] = "imagenet",
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "nearest",
        fill: float | Sequence[float] = 0,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class CenterCrop(TransformOptions):
    """Cuts out the middle of pictures. A side that is too short is first padded with
    zeros.

    Args:
        size: The side of a square, or [height, width].
        num_crops: More than one spreads crops from end to end of the side with more room,
            and adds an axis of views: 3 gives the left, centre and right of a wide video.
        round_down: Where the middle falls between two pixels, starts at the first, as
            Hugging Face's processors do. By default it starts at the even one, as
            torchvision does.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    num_crops: int
    round_down: bool
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        num_crops: int = 1,
        round_down: bool = False,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class ColorJitter(TransformOptions):
    """Changes the brightness, contrast, saturation and hue of uint8 pictures, in a random
    order.

    Args:
        brightness: The factor lies this far from 1 at most, or within [low, high].
        contrast: As brightness.
        saturation: As brightness.
        hue: The part of a full turn lies this far from 0 at most, or within [low, high].
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    brightness: float | Sequence[float] | None
    contrast: float | Sequence[float] | None
    saturation: float | Sequence[float] | None
    hue: float | Sequence[float] | None
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        brightness: float | Sequence[float] | None = None,
        contrast: float | Sequence[float] | None = None,
        saturation: float | Sequence[float] | None = None,
        hue: float | Sequence[float] | None = None,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Compose(TransformOptions):
    """Applies transforms in order. A nested list means the same.

    Args:
        transforms: Each is written as {name: ..., key: value}.
    """

    transforms: TransformLike | Sequence[TransformLike] | None

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike] | None = None,
    ) -> None: ...


@_keeps_arguments
class ConvertBoundingBoxFormat(TransformOptions):
    """Writes all boxes in another form. Later steps may pad below and to the right, but
    not move them.

    Args:
        format: Two corners, the top left corner and the size, or the centre and the size.
            One of: xyxy, xywh, cxcywh.
        normalize: Divides by the picture's present width and height.
        missing_ok: Lets a sample that has no field of boxes pass, which is otherwise an
            error.
    """

    format: Literal["xyxy", "xywh", "cxcywh"]
    normalize: bool
    missing_ok: bool

    def __init__(
        self,
        format: Literal["xyxy", "xywh", "cxcywh"],
        *,
        normalize: bool = False,
        missing_ok: bool = False,
    ) -> None: ...


@_keeps_arguments
class DuringEpochs(TransformOptions):
    """Applies its transforms only in some epochs.

    Args:
        epochs: As Python's range: 71 means epochs 0 to 70, and [5, 71] starts at 5.
        transforms: Applied in order.
    """

    epochs: int | Sequence[int]
    transforms: TransformLike | Sequence[TransformLike]

    def __init__(
        self,
        epochs: int | Sequence[int],
        transforms: TransformLike | Sequence[TransformLike],
    ) -> None: ...


@_keeps_arguments
class FitBoxesToMasks(TransformOptions):
    """Makes each box the smallest that holds its object's mask, and drops the objects
    whose masks are empty. A track is hidden in the frames where its mask is. Put it
    after the crops and warps.

    Args:
        masks_key: The masks to fit to, if the objects have several.
    """

    masks_key: str | None

    def __init__(
        self,
        *,
        masks_key: str | None = None,
    ) -> None: ...


@_keeps_arguments
class FitBucket(TransformOptions):
    """Scales pictures to cover their bucket's size, and crops them to it. It needs the
    order Buckets or MultiScale.

    Args:
        random_crop: Crops at a random place instead of in the middle.
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    random_crop: bool
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        random_crop: bool = False,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class FiveCrop(TransformOptions):
    """Cuts out the four corners and the middle of pictures, as an axis of views: top left,
    top right, bottom left, bottom right and middle.

    Args:
        size: The side of a square, or [height, width].
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class FixedSizeCrop(TransformOptions):
    """Gives pictures one size: a longer side is cropped at random, and a shorter one is
    padded below or to the right. As in large-scale jitter, one draw places the window
    along both axes.

    Args:
        size: The side of a square, or [height, width].
        fill: The padding's value, for all channels or for each, in the picture's present
            units.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    fill: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        fill: float | Sequence[float] = 0,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class GaussianBlur(TransformOptions):
    """Blurs uint8 pictures, which are continued by their mirror images.

    Args:
        kernel_size: The filter's odd side, or its [width, height]. By default it reaches
            three times sigma each way.
        sigma: The standard deviation in pixels, or the range that it is drawn from.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    kernel_size: int | Sequence[int] | None
    sigma: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        kernel_size: int | Sequence[int] | None = None,
        sigma: float | Sequence[float] = (0.1, 2),
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class GaussianNoise(TransformOptions):
    """Adds normally distributed noise, drawn anew for each value of each frame.

    Args:
        mean: The noise's mean, where 1 stands for 255 levels of a uint8 picture.
        sigma: Its standard deviation, on the same scale.
        clip: Clamps floats to 0 and 1, and uint8 to 0 and 255. Without it, uint8 wraps
            around.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    mean: float
    sigma: float
    clip: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        mean: float = 0,
        sigma: float = 0.1,
        clip: bool = True,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Grayscale(TransformOptions):
    """Makes pictures grey. They keep their type.

    Args:
        num_output_channels: 1, or 3 that are equal.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    num_output_channels: int
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        num_output_channels: int = 1,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Identity(TransformOptions):
    """Changes nothing."""

    def __init__(self) -> None: ...


@_keeps_arguments
class ImageToTensor(TransformOptions):
    """Turns a uint8 picture into float32 from 0 to 1 with the channels first: (C, H, W)
    for an image. It divides uint16 by 65535, and leaves the values of signed and float
    pictures as they are.

    Args:
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class KeepObjects(TransformOptions):
    """Applies its transforms, unless the masks of the first frame would then show fewer
    objects. A tracker gets its prompts from that frame.

    Args:
        transforms: Applied in order.
        tries: How often they draw before the sample is left as it was.
        masks_key: The label map, or the instance masks.
    """

    transforms: TransformLike | Sequence[TransformLike]
    tries: int
    masks_key: str

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike],
        *,
        tries: int = 1,
        masks_key: str = "masks",
    ) -> None: ...


@_keeps_arguments
class Letterbox(TransformOptions):
    """Scales pictures to fit a size without changing their shape, and pads the rest, as
    Ultralytics' LetterBox does.

    Args:
        size: One side of a square, or [height, width].
        auto: Pads less, by whole multiples of stride, so that the result is the smallest
            such rectangle.
        stride: The model's stride.
        scaleup: Enlarges smaller pictures. Otherwise they are only padded.
        center: Puts the picture in the middle. Otherwise it is at the top left.
        fill: The padding's value, for all channels or for each, in the picture's present
            units. By default 114, which needs a uint8 picture.
        round_up: Rounds the scaled sides up, as Ultralytics' dataset does, and not to the
            nearest, as its predictor does.
        interpolation: The filter, as OpenCV has it. Masks always use nearest. One of:
            bilinear, nearest, bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    auto: bool
    stride: int
    scaleup: bool
    center: bool
    fill: float | Sequence[float] | None
    round_up: bool
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int] = 640,
        *,
        auto: bool = False,
        stride: int = 32,
        scaleup: bool = True,
        center: bool = True,
        fill: float | Sequence[float] | None = None,
        round_up: bool = False,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = False,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Normalize(TransformOptions):
    """Turns each channel of a float picture into (value - mean) / std.

    Args:
        mean: For all channels, or for each.
        std: For all channels, or for each.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    mean: float | Sequence[float]
    std: float | Sequence[float]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        mean: float | Sequence[float],
        std: float | Sequence[float],
        *,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class NormalizeLevels(TransformOptions):
    """Turns integer pictures into float32 with the channels first: (level - mean) / std.

    Args:
        mean: In the picture's own units, as from 0 to 255 for uint8, for all channels or
            for each. By default 0.
        std: Likewise, and by default 1.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    mean: float | Sequence[float] | None
    std: float | Sequence[float] | None
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        mean: float | Sequence[float] | None = None,
        std: float | Sequence[float] | None = None,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Pad(TransformOptions):
    """Adds margins.

    Args:
        padding: For all sides, as [horizontal, vertical], or as [left, top, right, bottom].
        fill: The padding's value, for all channels or for each, in the picture's present
            units.
        padding_mode: Pads with fill, with the outermost pixels, or with a mirror image that
            leaves them out (reflect) or repeats them (symmetric). One of: constant, edge,
            reflect, symmetric.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    padding: int | Sequence[int]
    fill: float | Sequence[float]
    padding_mode: Literal["constant", "edge", "reflect", "symmetric"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        padding: int | Sequence[int],
        *,
        fill: float | Sequence[float] = 0,
        padding_mode: Literal["constant", "edge", "reflect", "symmetric"] = "constant",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class PadToMultiple(TransformOptions):
    """Pads pictures with zeros, below and to the right, until a number divides both sides.

    Args:
        multiple: That number.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    multiple: int
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        multiple: int,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class PaddingMask(TransformOptions):
    """Adds a uint8 (H, W) mask that is 1 wherever later steps, or the batch's pad, add
    padding.

    Args:
        key: The field that it makes.
        input_key: The picture that it follows. By default, the only one.
        invert: Makes it 1 on the picture and 0 on the padding, as Hugging Face's pixel_mask
            is.
    """

    key: str
    input_key: str | None
    invert: bool

    def __init__(
        self,
        *,
        key: str = "padding_mask",
        input_key: str | None = None,
        invert: bool = False,
    ) -> None: ...


@_keeps_arguments
class Paired(TransformOptions):
    """Applies its transforms to pictures of one scene at different scales, such as a pair
    for super-resolution, which stay aligned and keep their ratio. Sizes in those
    transforms count the pixels of the smallest picture, and every other must be a whole
    multiple of it.

    Args:
        transforms: Applied in order.
        trim: Cuts the last rows and columns off a larger picture, if too few to make a
            pixel of the smallest keep it from being a multiple. That is right if the
            smallest was made without them.
    """

    transforms: TransformLike | Sequence[TransformLike]
    trim: bool

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike],
        *,
        trim: bool = False,
    ) -> None: ...


@_keeps_arguments
class PerFrame(TransformOptions):
    """Applies its transforms to each frame of a clip with draws of its own. Annotations
    that have a row for each frame move with it.

    Args:
        transforms: Applied in order.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    transforms: TransformLike | Sequence[TransformLike]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike],
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RGB(TransformOptions):
    """Gives grey pictures three equal channels, and leaves those with three or more as
    they are.

    Args:
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandAugment(TransformOptions):
    """Applies a few random changes of colour and geometry to uint8 pictures: timm's if
    policy is given, and otherwise torchvision's.

    Args:
        policy: timm's string: rand, and then any of m (the magnitude, of 10), n (steps), p
            (each one's probability), mstd (noise on the magnitude), mmax and inc.
        num_ops: torchvision's number of steps.
        magnitude: torchvision's strength, which is below num_magnitude_bins.
        num_magnitude_bins: torchvision's number of strengths.
        interpolation: For warps. By default nearest or, with a policy, bilinear and bicubic
            at random. One of: bilinear, nearest, bicubic.
        fill: The level of what comes from outside, for all channels or for each. By default
            0 or, with a policy, 128.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    policy: str | None
    num_ops: int
    magnitude: int
    num_magnitude_bins: int
    interpolation: Literal["bilinear", "nearest", "bicubic"] | None
    fill: float | Sequence[float] | None
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        policy: str | None = None,
        num_ops: int = 2,
        magnitude: int = 9,
        num_magnitude_bins: int = 31,
        interpolation: Literal["bilinear", "nearest", "bicubic"] | None = None,
        fill: float | Sequence[float] | None = None,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomAdjustSharpness(TransformOptions):
    """Sharpens or smooths uint8 pictures, at random.

    Args:
        sharpness_factor: 0 smooths, 1 changes nothing, and 2 doubles the detail.
        max_sharpness_factor: If it is set, the factor is drawn between sharpness_factor and
            this.
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    sharpness_factor: float
    max_sharpness_factor: float | None
    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        sharpness_factor: float,
        *,
        max_sharpness_factor: float | None = None,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomAffine(TransformOptions):
    """Shears, turns, scales and shifts uint8 pictures, which keep their size.

    Args:
        degrees: The angle lies this far from 0 at most, or within [low, high]. It counts
            clockwise.
        translate: The largest shifts, as parts of [width, height].
        scale: The range of the factor.
        shear: Degrees along x, given as degrees is, or four numbers: a range along x and
            one along y.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        fill: The level of what comes from outside, for all channels or for each.
        center: The point that stays in place, as [x, y]. By default the middle.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    degrees: float | Sequence[float]
    translate: Sequence[float] | None
    scale: Sequence[float]
    shear: float | Sequence[float] | None
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    fill: float | Sequence[float]
    center: Sequence[float] | None
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        degrees: float | Sequence[float],
        *,
        translate: Sequence[float] | None = None,
        scale: Sequence[float] = (1, 1),
        shear: float | Sequence[float] | None = None,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "nearest",
        fill: float | Sequence[float] = 0,
        center: Sequence[float] | None = None,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomApply(TransformOptions):
    """Applies all of its transforms, or none.

    Args:
        transforms: Applied in order.
        p: The probability that they apply.
    """

    transforms: TransformLike | Sequence[TransformLike]
    p: float

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike],
        *,
        p: float = 0.5,
    ) -> None: ...


@_keeps_arguments
class RandomAutocontrast(TransformOptions):
    """Stretches each channel of each uint8 frame from black to white, at random.

    Args:
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomChannelPermutation(TransformOptions):
    """Puts the three channels of uint8 pictures in a random order.

    Args:
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomChoice(TransformOptions):
    """Applies one of its transforms, or several.

    Args:
        transforms: The choices. One that is itself a list is applied as a whole.
        weights: How likely each is, in any unit. By default all are equally likely.
        count: How many different ones are drawn. They are applied in the list's order.
    """

    transforms: TransformLike | Sequence[TransformLike]
    weights: float | Sequence[float] | None
    count: int

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike],
        *,
        weights: float | Sequence[float] | None = None,
        count: int = 1,
    ) -> None: ...


@_keeps_arguments
class RandomCrop(TransformOptions):
    """Cuts out a window at a random place. A picture that is too small is an error.

    Args:
        size: The side of a square, or [height, width].
        padding: Added first: to all sides, as [horizontal, vertical], or as [left, top,
            right, bottom].
        pad_if_needed: Pads a side that is too short by the whole shortfall at both ends.
        fill: The padding's value, for all channels or for each, in the picture's present
            units.
        padding_mode: Pads with fill, with the outermost pixels, or with a mirror image that
            leaves them out (reflect) or repeats them (symmetric). One of: constant, edge,
            reflect, symmetric.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    padding: int | Sequence[int] | None
    pad_if_needed: bool
    fill: float | Sequence[float]
    padding_mode: Literal["constant", "edge", "reflect", "symmetric"]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        padding: int | Sequence[int] | None = None,
        pad_if_needed: bool = False,
        fill: float | Sequence[float] = 0,
        padding_mode: Literal["constant", "edge", "reflect", "symmetric"] = "constant",
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomEqualize(TransformOptions):
    """Flattens the histogram of each channel of each uint8 frame, at random.

    Args:
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomErasing(TransformOptions):
    """Paints over a random rectangle. It usually comes after Normalize.

    Args:
        p: The probability.
        scale: The range of its share of the area.
        ratio: The range of its height over its width.
        value: A number for all channels or one for each, in the picture's present units; by
            default 0. With random, each frame gets noise: standard normal for floats, and
            uniform for levels.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    scale: Sequence[float]
    ratio: Sequence[float]
    value: str | float | Sequence[str | float] | None
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.5,
        scale: Sequence[float] = (0.02, 0.33),
        ratio: Sequence[float] = (0.3, 3.3),
        value: str | float | Sequence[str | float] | None = None,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomGrayscale(TransformOptions):
    """Makes uint8 pictures grey, at random. They keep their channels.

    Args:
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.1,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomHSV(TransformOptions):
    """Changes the hue, saturation and value of uint8 pictures by random gains, as
    Ultralytics' YOLO does. Each option is the largest gain either way, or the range
    that the gain is drawn from.

    Args:
        hue: The hue turns by this part of the full circle. Ultralytics calls it hsv_h.
        saturation: The saturation is multiplied by 1 plus the gain. Ultralytics calls it
            hsv_s.
        value: The value is multiplied by 1 plus the gain. Ultralytics calls it hsv_v.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    hue: float | Sequence[float]
    saturation: float | Sequence[float]
    value: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        hue: float | Sequence[float] = 0.015,
        saturation: float | Sequence[float] = 0.7,
        value: float | Sequence[float] = 0.4,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomHorizontalFlip(TransformOptions):
    """Mirrors pictures from left to right, at random.

    Args:
        p: The probability.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.5,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomInvert(TransformOptions):
    """Turns uint8 pictures into their negatives, at random.

    Args:
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomIoUCrop(TransformOptions):
    """SSD's crop: a random window that holds the centre of a box and overlaps that enough.
    Boxes whose centres it cuts off are dropped.

    Args:
        min_scale: The window's smallest share of each side.
        max_scale: Its largest.
        min_aspect_ratio: Its least width over height.
        max_aspect_ratio: Its greatest.
        sampler_options: The least intersection over union is drawn from these. With 1 the
            picture stays whole.
        trials: Windows tried before the overlap is drawn again. After 100 such draws the
            picture stays whole.
        boxes_key: The boxes that the window must overlap.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    min_scale: float
    max_scale: float
    min_aspect_ratio: float
    max_aspect_ratio: float
    sampler_options: float | Sequence[float]
    trials: int
    boxes_key: str
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        min_scale: float = 0.3,
        max_scale: float = 1,
        min_aspect_ratio: float = 0.5,
        max_aspect_ratio: float = 2,
        sampler_options: float | Sequence[float] = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1),
        trials: int = 40,
        boxes_key: str = "boxes",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomOrder(TransformOptions):
    """Applies all its transforms, in a random order.

    Args:
        transforms: One that is itself a list is applied as a whole.
    """

    transforms: TransformLike | Sequence[TransformLike]

    def __init__(
        self,
        transforms: TransformLike | Sequence[TransformLike],
    ) -> None: ...


@_keeps_arguments
class RandomPerspective(TransformOptions):
    """Pulls the corners of uint8 pictures inwards at random, as if they were seen at a
    slant. The pictures keep their size.

    Args:
        distortion_scale: How far a corner may move, as a part of half the width and half
            the height.
        p: The probability.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        fill: The level of what comes from outside, for all channels or for each.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    distortion_scale: float
    p: float
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    fill: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        distortion_scale: float = 0.5,
        p: float = 0.5,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        fill: float | Sequence[float] = 0,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomPhotometricDistort(TransformOptions):
    """SSD's colour changes for uint8 pictures: each of the four, and a new order of the
    channels, comes with probability p.

    Args:
        brightness: The range of the factor.
        contrast: The range of the factor. It comes before or after saturation and hue.
        saturation: The range of the factor.
        hue: The range of the part of a full turn.
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    brightness: Sequence[float]
    contrast: Sequence[float]
    saturation: Sequence[float]
    hue: Sequence[float]
    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        brightness: Sequence[float] = (0.875, 1.125),
        contrast: Sequence[float] = (0.5, 1.5),
        saturation: Sequence[float] = (0.5, 1.5),
        hue: Sequence[float] = (-0.05, 0.05),
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomPosterize(TransformOptions):
    """Clears the low bits of uint8 pictures, at random.

    Args:
        bits: How many bits are kept.
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    bits: int
    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        bits: int,
        *,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomResizedCrop(TransformOptions):
    """Cuts out a window of random area and shape, and scales it to one size. After ten
    draws that do not fit, it takes the largest central window of an allowed shape.

    Args:
        size: The side of a square, or [height, width].
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do. False
            matches OpenCV.
        scale: The range of the window's area, as a fraction of the picture's.
        ratio: The range of its width over its height.
        backend: Whose filters to match. With cv2, antialias is off unless it is set. One
            of: pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    scale: Sequence[float]
    ratio: Sequence[float]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        scale: Sequence[float] = (0.08, 1),
        ratio: Sequence[float] = (0.75, 1.3333333333333333),
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomRotation(TransformOptions):
    """Turns uint8 pictures by a random angle.

    Args:
        degrees: The angle lies this far from 0 at most, or within [low, high]. It counts
            anticlockwise.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        expand: Gives the picture the size that holds all of it.
        center: The point that stays in place, as [x, y]. By default the middle.
        fill: The level of what comes from outside, for all channels or for each.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    degrees: float | Sequence[float]
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    expand: bool
    center: Sequence[float] | None
    fill: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        degrees: float | Sequence[float],
        *,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "nearest",
        expand: bool = False,
        center: Sequence[float] | None = None,
        fill: float | Sequence[float] = 0,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomShortestSize(TransformOptions):
    """Scales pictures so that their short side is one of a list.

    Args:
        min_size: The short sides to draw from.
        max_size: The long side stays within this.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        antialias: Widens the filter when shrinking.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    min_size: int | Sequence[int]
    max_size: int | None
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        min_size: int | Sequence[int],
        *,
        max_size: int | None = None,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomSizeCrop(TransformOptions):
    """Cuts out a window whose place, height and width are all drawn, as DETR does.

    Args:
        min_size: The shortest side. A picture with a shorter one keeps that.
        max_size: The longest side.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    min_size: int
    max_size: int
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        min_size: int,
        max_size: int,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomSolarize(TransformOptions):
    """Inverts the bright levels of uint8 pictures, at random.

    Args:
        threshold: The lowest level that is inverted.
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    threshold: float
    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        threshold: float = 128,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomSolarizeAdd(TransformOptions):
    """Raises the dark levels of uint8 pictures, at random.

    Args:
        addition: What is added.
        threshold: The lowest level that stays.
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    addition: int
    threshold: int
    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        addition: int,
        *,
        threshold: int = 128,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomVerticalFlip(TransformOptions):
    """Mirrors pictures from top to bottom, at random.

    Args:
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class RandomZoomOut(TransformOptions):
    """Puts pictures somewhere on a larger canvas, at random.

    Args:
        fill: The padding's value, for all channels or for each, in the picture's present
            units.
        side_range: The range of the canvas's sides over the picture's.
        p: The probability.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    fill: float | Sequence[float]
    side_range: Sequence[float]
    p: float
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        fill: float | Sequence[float] = 0,
        side_range: Sequence[float] = (1, 4),
        p: float = 0.5,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Rename(TransformOptions):
    """Renames fields, all at once. A field that already has a new name, and is not itself
    renamed, is kept in place of the renamed one.

    Args:
        input_key: The present names.
        output_key: The new name of each.
    """

    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        input_key: str | Sequence[str],
        output_key: str | Sequence[str],
    ) -> None: ...


@_keeps_arguments
class RenameMeta(TransformOptions):
    """Renames keys of meta as Rename does fields, or copies their values to fields.

    Args:
        input_key: The present names. A sample without meta is left as it is.
        output_key: The new name of each.
        force: Lets a renamed value replace one that already has the name.
        move: Copies the values to fields of the new names, and leaves meta as it is.
    """

    input_key: str | Sequence[str]
    output_key: str | Sequence[str]
    force: bool
    move: bool

    def __init__(
        self,
        input_key: str | Sequence[str],
        output_key: str | Sequence[str],
        *,
        force: bool = False,
        move: bool = False,
    ) -> None: ...


@_keeps_arguments
class Resize(TransformOptions):
    """Scales pictures to a short side or an exact size. Give size or size_range.

    Args:
        size: The short side, with the long one truncated; or exactly [height, width].
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do. False
            matches OpenCV.
        size_range: Draws the short side from [smallest, largest], both included.
        max_size: Lowers the short side where the long one would exceed this.
        max_size_rounding: How a short side that max_size lowers is rounded: down as in
            torchvision, or to the nearest as in Hugging Face's processors for DETR. One of:
            torchvision, transformers.
        backend: Whose filters to match. With cv2, antialias is off unless it is set. One
            of: pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int] | None
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    size_range: Sequence[int] | None
    max_size: int | None
    max_size_rounding: Literal["torchvision", "transformers"]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int] | None = None,
        *,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        size_range: Sequence[int] | None = None,
        max_size: int | None = None,
        max_size_rounding: Literal["torchvision", "transformers"] = "torchvision",
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class ResizeToBudget(TransformOptions):
    """Resizes pictures to whole patches within a budget of pixels, and nearly keeps their
    shape.

    Args:
        multiple: Both sides become multiples of this.
        max_pixels: A frame with more pixels shrinks to at most this many.
        min_pixels: A frame with fewer pixels grows to at least this many.
        max_clip_pixels: A budget for all frames of a clip together. It lowers max_pixels,
            but not below min_pixels.
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    multiple: int
    max_pixels: int
    min_pixels: int
    max_clip_pixels: int | None
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        multiple: int,
        max_pixels: int,
        *,
        min_pixels: int = 0,
        max_clip_pixels: int | None = None,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bicubic",
        antialias: bool = True,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class ResizeWithin(TransformOptions):
    """Scales pictures as far as limits on their long and short edge allow, as detectors
    do. It multiplies scale_factor in meta, which starts at 1.

    Args:
        scales: The two limits, as one pair or a list of pairs.
        scale_mode: Draws each limit between those of two scales, or draws one of the
            scales. By default range for two, and value for more. One of: range, value.
        antialias: Widens the filter when shrinking.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    scales: Sequence[int] | Sequence[Sequence[int]]
    scale_mode: Literal["range", "value"] | None
    antialias: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        scales: Sequence[int] | Sequence[Sequence[int]],
        *,
        scale_mode: Literal["range", "value"] | None = None,
        antialias: bool = False,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class SanitizeBoundingBoxes(TransformOptions):
    """Clips boxes to their picture and drops the small ones, with their labels, masks and
    keypoints.

    Args:
        min_size: The shortest side that is kept.
        min_area: The smallest area that is kept.
        min_visibility: The least share of a box's area that all earlier crops, warps and
            mosaics together must have left. YOLO's recipe has 0.1.
        max_aspect_ratio: How many times as long as the other a side may be. By default
            there is no limit.
    """

    min_size: float
    min_area: float
    min_visibility: float
    max_aspect_ratio: float | None

    def __init__(
        self,
        *,
        min_size: float = 1,
        min_area: float = 1,
        min_visibility: float = 0,
        max_aspect_ratio: float | None = None,
    ) -> None: ...


@_keeps_arguments
class ScaleJitter(TransformOptions):
    """Scales pictures to fit a target, times a random factor. Large-scale jitter follows
    it with FixedSizeCrop.

    Args:
        target_size: The side of a square, or [width, height], which is the order that
            torchvision reads.
        scale_range: The range of the factor.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        antialias: Widens the filter when shrinking.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    target_size: int | Sequence[int]
    scale_range: Sequence[float]
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        target_size: int | Sequence[int],
        *,
        scale_range: Sequence[float] = (0.1, 2),
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Select(TransformOptions):
    """Keeps only some of a sample's fields. A missing one is an error.

    Args:
        keys: The fields to keep.
        meta_keys: The keys of meta to keep. Without any, meta is dropped unless keys names
            it.
    """

    meta_keys: str | Sequence[str] | None

    def __init__(
        self,
        keys: str | Sequence[str],
        *,
        meta_keys: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class TenCrop(TransformOptions):
    """Makes the five views of FiveCrop, and then those of the mirrored picture.

    Args:
        size: The side of a square, or [height, width].
        vertical_flip: Swaps top and bottom, instead of left and right.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    vertical_flip: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        vertical_flip: bool = False,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class ToDtype(TransformOptions):
    """Changes the type of pictures, and keeps the order of their axes.

    Args:
        dtype: The new type. A picture that has it already stays as it is. One of: float32,
            uint8.
        scale: Makes an integer type's largest value correspond to 1 in floats. Otherwise
            the numbers stay, but for uint8 they are clamped and rounded down.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    dtype: Literal["float32", "uint8"]
    scale: bool
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        dtype: Literal["float32", "uint8"],
        *,
        scale: bool = False,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class ToImage(TransformOptions):
    """Puts the channels first and keeps the type, as torchvision's ToImage and PILToTensor
    do: (C, H, W) for an image, and (T, C, H, W) for a clip.

    Args:
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class TrivialAugmentWide(TransformOptions):
    """Applies one random change of colour or geometry, of a random strength, to uint8
    pictures.

    Args:
        num_magnitude_bins: The number of strengths.
        interpolation: How pixels are made from their neighbours. Masks always take the
            nearest. One of: bilinear, nearest, bicubic.
        fill: The level of what comes from outside, for all channels or for each.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    num_magnitude_bins: int
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    fill: float | Sequence[float]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        num_magnitude_bins: int = 31,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "nearest",
        fill: float | Sequence[float] = 0,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class UniformTemporalSubsample(TransformOptions):
    """Keeps evenly spaced frames of clips, from the first to the last. The others are
    never rendered, and annotations that have a row for each frame follow.

    Args:
        num_samples: The number of frames. If a clip has fewer, some are repeated.
        input_key: The clips to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    num_samples: int
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        num_samples: int,
        *,
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class VideoToTensor(TransformOptions):
    """Gives a uint8 (T, H, W, C) clip the type and layout that a model takes.

    Args:
        dtype: Floats run from 0 to 1, and keep the depth of 10-bit video. One of: float32,
            uint8.
        layout: The order of the channel, time, height and width axes. One of: cthw, tchw,
            thwc.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    dtype: Literal["float32", "uint8"]
    layout: Literal["cthw", "tchw", "thwc"]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        dtype: Literal["float32", "uint8"] = "float32",
        layout: Literal["cthw", "tchw", "thwc"] = "cthw",
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class Views(TransformOptions):
    """Replaces a picture by several views of it, which share one decode. Its annotations
    become fields such as KEY_boxes, or KEY_0_boxes and so on for a count above 1.

    Args:
        views: Each has a key for its field, transforms, and optionally a count. A count
            above 1 adds an axis to the field, and each of those views has its own draws.
        input_key: The picture to replace. By default, the only one.
    """

    @_keeps_arguments
    class View(Options):
        """Each has a key for its field, transforms, and optionally a count. A count above 1
        adds an axis to the field, and each of those views has its own draws.

        Args:
            key: The field that it makes.
            count: More than one adds an axis of views.
            transforms: Each view has its own draws.
        """

        key: str
        count: int
        transforms: TransformLike | Sequence[TransformLike] | None

        def __init__(
            self,
            key: str,
            *,
            count: int = 1,
            transforms: TransformLike | Sequence[TransformLike] | None = None,
        ) -> None: ...

    views: View | Sequence[View]
    input_key: str | None

    def __init__(
        self,
        views: View | Sequence[View],
        *,
        input_key: str | None = None,
    ) -> None: ...


@_keeps_arguments
class AutoResizedCropVideo(TransformOptions):
    """Cuts out a square of random size and scales it. Meta's crop_mode says where: t, c or
    b for the top, centre or bottom, then l or r for the left or right. Anything else
    means the centre. This name exists for scepter's configs.

    Args:
        size: The side of a square, or [height, width].
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do. False
            matches OpenCV.
        scale: The range of the square's side, as a fraction of the picture's short side.
        backend: Whose filters to match. With cv2, antialias is off unless it is set. One
            of: pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    scale: Sequence[float]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        scale: Sequence[float] = (0.08, 1),
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] = "video",
        output_key: str | Sequence[str] = "video",
    ) -> None: ...


@_keeps_arguments
class CenterCropVideo(TransformOptions):
    """Cuts out the middle of pictures. A side that is too short is first padded with
    zeros. This name exists for scepter's configs.

    Args:
        size: The side of a square, or [height, width].
        num_crops: More than one spreads crops from end to end of the side with more room,
            and adds an axis of views: 3 gives the left, centre and right of a wide video.
        round_down: Where the middle falls between two pixels, starts at the first, as
            Hugging Face's processors do. By default it starts at the even one, as
            torchvision does.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    num_crops: int
    round_down: bool
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        num_crops: int = 1,
        round_down: bool = False,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] = "video",
        output_key: str | Sequence[str] = "video",
    ) -> None: ...


@_keeps_arguments
class ColorJitterGeneral(TransformOptions):
    """Changes brightness, contrast, saturation and hue at random, in that order. Pictures
    must be RGB, as uint8 or as floats from 0 to 1. This name exists for scepter's
    configs.

    Args:
        brightness: The range of the factor. A single number v means from 1 - v, but at
            least 0, to 1 + v.
        contrast: Likewise, about each frame's mean grey.
        saturation: Likewise, about each pixel's grey.
        hue: The range of the turn, as a fraction of the circle. A single number v means
            from -v to v.
        grayscale: The probability of turning grey.
        consistent: Draws once for a whole clip, instead of for each frame.
        shuffle: Takes the four steps in a random order.
        gray_first: Turns grey before the four steps, instead of after them.
        is_split: Turns grey by copying one random channel to the others.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    brightness: float | Sequence[float]
    contrast: float | Sequence[float]
    saturation: float | Sequence[float]
    hue: float | Sequence[float]
    grayscale: float
    consistent: bool
    shuffle: bool
    gray_first: bool
    is_split: bool
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        brightness: float | Sequence[float] = 0,
        contrast: float | Sequence[float] = 0,
        saturation: float | Sequence[float] = 0,
        hue: float | Sequence[float] = 0,
        grayscale: float = 0,
        consistent: bool = False,
        shuffle: bool = False,
        gray_first: bool = False,
        is_split: bool = False,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class DecodeVideoToTensor(TransformOptions):
    """Loads a clip as LoadVideoFromFile does, with the distance between frames counted at
    a fixed rate. This name exists for scepter's configs.

    Args:
        num_frames: Frames in the clip.
        target_fps: The rate at which sample_interval is counted.
        sample_mode: Either interval, or segment, which takes one frame from each of
            num_frames equal segments.
        sample_interval: The clip spans num_frames times this many frames.
        sample_minus_interval: Ends the clip a whole interval before the span's end, instead
            of one frame before.
        repeat: More than one samples afresh into video-0, video-1 and so on, instead of
            video.
    """

    num_frames: int
    target_fps: float
    sample_mode: str
    sample_interval: float
    sample_minus_interval: bool
    repeat: int

    def __init__(
        self,
        num_frames: int,
        *,
        target_fps: float = 30,
        sample_mode: str = "interval",
        sample_interval: float = 4,
        sample_minus_interval: bool = False,
        repeat: int = 1,
    ) -> None: ...


@_keeps_arguments
class FlexibleCenterCrop(TransformOptions):
    """CenterCrop to the height and width in meta's image_size. This name exists for
    scepter's configs.

    Args:
        size: Used where meta has no image_size: one side, or [height, width].
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int] | None
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        size: int | Sequence[int] | None = None,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class FlexibleCropXL(TransformOptions):
    """Cuts out a window of meta's image_size, and records where. For a result KEY it adds
    the int64 pairs KEY_original_size_as_tuple, KEY_target_size_as_tuple and
    KEY_crop_coords_top_left. This name exists for scepter's configs.

    Args:
        size: Used where meta has no image_size: one side, or [height, width].
        is_center: Takes the middle, rounding down, instead of a random place.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int] | None
    is_center: bool
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        size: int | Sequence[int] | None = None,
        is_center: bool = False,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class FlexibleResize(TransformOptions):
    """Scales pictures, keeping their shape, until they just cover the height and width in
    meta's image_size. This name exists for scepter's configs.

    Args:
        size: Used where meta has no image_size, and then stored there: one side, or
            [height, width].
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do. False
            matches OpenCV.
        backend: Whose filters to match. With cv2, antialias is off unless it is set. One
            of: pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int] | None
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str] | None
    output_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        size: int | Sequence[int] | None = None,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] | None = None,
        output_key: str | Sequence[str] | None = None,
    ) -> None: ...


@_keeps_arguments
class LoadCvImageFromFile(TransformOptions):
    """Opens the images whose paths are in meta. Each path starts at meta's prefix if there
    is one, and meta gets rgb_order. Pixels are decoded last, and only as far as later
    crops need them. This name exists for scepter's configs.

    Args:
        rgb_order: The order of the channels. One of: rgb, bgr.
        backend: Whose decoding to follow. It decides alpha and exif_orientation, and how
            CMYK is rounded. One of: pillow, cv2, torchvision.
        file_keys: The keys in meta. Each image goes to the same key with every _path
            removed.
        alpha: What becomes of transparency. By default over_white for pillow, and otherwise
            drop. One of: over_white, drop.
        exif_orientation: Turns pictures as their EXIF tags say. By default only for cv2.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        dct_scaling: Lossy: decodes a JPEG at 1/2, 1/4 or 1/8 of its size where it is to be
            shrunk that much.
    """

    rgb_order: Literal["rgb", "bgr"]
    backend: Literal["pillow", "cv2", "torchvision"]
    file_keys: str | Sequence[str]
    alpha: Literal["over_white", "drop"] | None
    exif_orientation: bool | None
    allow_truncated: bool
    dct_scaling: bool

    def __init__(
        self,
        *,
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        backend: Literal["pillow", "cv2", "torchvision"] = "cv2",
        file_keys: str | Sequence[str] = "img_path",
        alpha: Literal["over_white", "drop"] | None = None,
        exif_orientation: bool | None = None,
        allow_truncated: bool = False,
        dct_scaling: bool = False,
    ) -> None: ...


@_keeps_arguments
class LoadImageFromFile(TransformOptions):
    """Opens the images whose paths are in meta. Each path starts at meta's prefix if there
    is one, and meta gets rgb_order. Pixels are decoded last, and only as far as later
    crops need them. This name exists for scepter's configs.

    Args:
        rgb_order: The order of the channels. One of: rgb, bgr.
        backend: Whose decoding to follow. It decides alpha and exif_orientation, and how
            CMYK is rounded. One of: pillow, cv2, torchvision.
        file_keys: The keys in meta. Each image goes to the same key with every _path
            removed.
        alpha: What becomes of transparency. By default over_white for pillow, and otherwise
            drop. One of: over_white, drop.
        exif_orientation: Turns pictures as their EXIF tags say. By default only for cv2.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        dct_scaling: Lossy: decodes a JPEG at 1/2, 1/4 or 1/8 of its size where it is to be
            shrunk that much.
    """

    rgb_order: Literal["rgb", "bgr"]
    backend: Literal["pillow", "cv2", "torchvision"]
    file_keys: str | Sequence[str]
    alpha: Literal["over_white", "drop"] | None
    exif_orientation: bool | None
    allow_truncated: bool
    dct_scaling: bool

    def __init__(
        self,
        *,
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        backend: Literal["pillow", "cv2", "torchvision"] = "pillow",
        file_keys: str | Sequence[str] = "img_path",
        alpha: Literal["over_white", "drop"] | None = None,
        exif_orientation: bool | None = None,
        allow_truncated: bool = False,
        dct_scaling: bool = False,
    ) -> None: ...


@_keeps_arguments
class LoadImageFromFileList(TransformOptions):
    """Opens the images whose paths are in meta. Each path starts at meta's prefix if there
    is one, and meta gets rgb_order. Pixels are decoded last, and only as far as later
    crops need them. This name exists for scepter's configs.

    Args:
        rgb_order: The order of the channels. One of: rgb, bgr.
        backend: Whose decoding to follow. It decides alpha and exif_orientation, and how
            CMYK is rounded. One of: pillow, cv2, torchvision.
        file_keys: The keys in meta. Each image goes to the same key with every _path
            removed.
        alpha: What becomes of transparency. By default over_white for pillow, and otherwise
            drop. One of: over_white, drop.
        exif_orientation: Turns pictures as their EXIF tags say. By default only for cv2.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        dct_scaling: Lossy: decodes a JPEG at 1/2, 1/4 or 1/8 of its size where it is to be
            shrunk that much.
    """

    rgb_order: Literal["rgb", "bgr"]
    backend: Literal["pillow", "cv2", "torchvision"]
    file_keys: str | Sequence[str]
    alpha: Literal["over_white", "drop"] | None
    exif_orientation: bool | None
    allow_truncated: bool
    dct_scaling: bool

    def __init__(
        self,
        *,
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        backend: Literal["pillow", "cv2", "torchvision"] = "pillow",
        file_keys: str | Sequence[str] = "img_path",
        alpha: Literal["over_white", "drop"] | None = None,
        exif_orientation: bool | None = None,
        allow_truncated: bool = False,
        dct_scaling: bool = False,
    ) -> None: ...


@_keeps_arguments
class LoadPILImageFromFile(TransformOptions):
    """Opens the images whose paths are in meta. Each path starts at meta's prefix if there
    is one, and meta gets rgb_order. Pixels are decoded last, and only as far as later
    crops need them. This name exists for scepter's configs.

    Args:
        rgb_order: The order of the channels. One of: rgb, bgr.
        backend: Whose decoding to follow. It decides alpha and exif_orientation, and how
            CMYK is rounded. One of: pillow, cv2, torchvision.
        file_keys: The keys in meta. Each image goes to the same key with every _path
            removed.
        alpha: What becomes of transparency. By default over_white for pillow, and otherwise
            drop. One of: over_white, drop.
        exif_orientation: Turns pictures as their EXIF tags say. By default only for cv2.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        dct_scaling: Lossy: decodes a JPEG at 1/2, 1/4 or 1/8 of its size where it is to be
            shrunk that much.
    """

    rgb_order: Literal["rgb", "bgr"]
    backend: Literal["pillow", "cv2", "torchvision"]
    file_keys: str | Sequence[str]
    alpha: Literal["over_white", "drop"]
    exif_orientation: bool | None
    allow_truncated: bool
    dct_scaling: bool

    def __init__(
        self,
        *,
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        backend: Literal["pillow", "cv2", "torchvision"] = "pillow",
        file_keys: str | Sequence[str] = "img_path",
        alpha: Literal["over_white", "drop"] = "drop",
        exif_orientation: bool | None = None,
        allow_truncated: bool = False,
        dct_scaling: bool = False,
    ) -> None: ...


@_keeps_arguments
class LoadVideoFromFile(TransformOptions):
    """Puts a clip of the video at meta's video_path under video, as uint8 (T, H, W, 3).
    The path starts at meta's prefix if there is one. Meta's clip_id (default 0; -1
    draws at random) and num_clips (default 1) say which clip. This name exists for
    scepter's configs.

    Args:
        num_frames: Frames in the clip.
        sample_type: The sampler. Uniform runs from meta's start_sec to its end_sec, or else
            for clip_duration. One of: interval, uniform, segment.
        clip_duration: In seconds. Interval needs it.
        decoder: Changes nothing; it is accepted because scepter's configs have it. One of:
            decord.
    """

    num_frames: int
    sample_type: Literal["interval", "uniform", "segment"]
    clip_duration: float | None
    decoder: Literal["decord"]

    def __init__(
        self,
        num_frames: int,
        *,
        sample_type: Literal["interval", "uniform", "segment"] = "interval",
        clip_duration: float | None = None,
        decoder: Literal["decord"] = "decord",
    ) -> None: ...


@_keeps_arguments
class LoadVideoFromFrameList(TransformOptions):
    """Samples a clip as LoadVideoFromFile does, from the image paths in meta's frames at
    meta's fps. It opens only the frames that it takes, and removes frames from meta.
    This name exists for scepter's configs.

    Args:
        num_frames: Frames in the clip.
        sample_type: The sampler. Uniform runs from meta's start_sec to its end_sec, or else
            for clip_duration. One of: interval, uniform, segment.
        clip_duration: In seconds. Interval needs it.
        rgb_order: The order of the channels. One of: rgb, bgr.
        backend: This and the keys below are LoadImageFromFile's. One of: pillow, cv2,
            torchvision.
        alpha: What becomes of transparency. One of: over_white, drop.
        exif_orientation: Turns frames as their EXIF tags say.
        allow_truncated: Reads what there is of a frame that is cut short.
        dct_scaling: Lossy: decodes JPEG frames at a fraction of their size.
    """

    num_frames: int
    sample_type: Literal["interval", "uniform", "segment"]
    clip_duration: float | None
    rgb_order: Literal["rgb", "bgr"]
    backend: Literal["pillow", "cv2", "torchvision"]
    alpha: Literal["over_white", "drop"] | None
    exif_orientation: bool | None
    allow_truncated: bool
    dct_scaling: bool

    def __init__(
        self,
        num_frames: int,
        *,
        sample_type: Literal["interval", "uniform", "segment"] = "interval",
        clip_duration: float | None = None,
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        backend: Literal["pillow", "cv2", "torchvision"] = "pillow",
        alpha: Literal["over_white", "drop"] | None = None,
        exif_orientation: bool | None = None,
        allow_truncated: bool = False,
        dct_scaling: bool = False,
    ) -> None: ...


@_keeps_arguments
class NormalizeVideo(TransformOptions):
    """Turns each channel of a float picture into (value - mean) / std. This name exists
    for scepter's configs.

    Args:
        mean: For all channels, or for each.
        std: For all channels, or for each.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    mean: float | Sequence[float]
    std: float | Sequence[float]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        mean: float | Sequence[float],
        std: float | Sequence[float],
        *,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] = "video",
        output_key: str | Sequence[str] = "video",
    ) -> None: ...


@_keeps_arguments
class RandomHorizontalFlipVideo(TransformOptions):
    """Mirrors pictures from left to right, at random. This name exists for scepter's
    configs.

    Args:
        p: The probability.
        backend: Changes nothing here; in compat.scepter it names the Python type. One of:
            pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    p: float
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        *,
        p: float = 0.5,
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] = "video",
        output_key: str | Sequence[str] = "video",
    ) -> None: ...


@_keeps_arguments
class RandomResizedCropVideo(TransformOptions):
    """Cuts out a window of random area and shape, and scales it to one size. After ten
    draws that do not fit, it takes the largest central window of an allowed shape. This
    name exists for scepter's configs.

    Args:
        size: The side of a square, or [height, width].
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do. False
            matches OpenCV.
        scale: The range of the window's area, as a fraction of the picture's.
        ratio: The range of its width over its height.
        backend: Whose filters to match. With cv2, antialias is off unless it is set. One
            of: pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int]
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    scale: Sequence[float]
    ratio: Sequence[float]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        size: int | Sequence[int],
        *,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        scale: Sequence[float] = (0.08, 1),
        ratio: Sequence[float] = (0.75, 1.3333333333333333),
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] = "video",
        output_key: str | Sequence[str] = "video",
    ) -> None: ...


@_keeps_arguments
class ResizeVideo(TransformOptions):
    """Scales pictures to a short side or an exact size. Give size or size_range. This name
    exists for scepter's configs.

    Args:
        size: The short side, with the long one truncated; or exactly [height, width].
        interpolation: The filter. Masks always use nearest. One of: bilinear, nearest,
            bicubic.
        antialias: Widens the filter when shrinking, as Pillow and torchvision do. False
            matches OpenCV.
        size_range: Draws the short side from [smallest, largest], both included.
        max_size: Lowers the short side where the long one would exceed this.
        max_size_rounding: How a short side that max_size lowers is rounded: down as in
            torchvision, or to the nearest as in Hugging Face's processors for DETR. One of:
            torchvision, transformers.
        backend: Whose filters to match. With cv2, antialias is off unless it is set. One
            of: pillow, cv2, torchvision.
        input_key: The pictures to work on. By default, all of them.
        output_key: Where each result goes. By default, in place of its input.
    """

    size: int | Sequence[int] | None
    interpolation: Literal["bilinear", "nearest", "bicubic"]
    antialias: bool
    size_range: Sequence[int] | None
    max_size: int | None
    max_size_rounding: Literal["torchvision", "transformers"]
    backend: Literal["pillow", "cv2", "torchvision"]
    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        size: int | Sequence[int] | None = None,
        *,
        interpolation: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
        antialias: bool = True,
        size_range: Sequence[int] | None = None,
        max_size: int | None = None,
        max_size_rounding: Literal["torchvision", "transformers"] = "torchvision",
        backend: Literal["pillow", "cv2", "torchvision"] = "torchvision",
        input_key: str | Sequence[str] = "video",
        output_key: str | Sequence[str] = "video",
    ) -> None: ...


@_keeps_arguments
class TemplateStr(TransformOptions):
    """Puts text into a template. Each text field whose {name} occurs in the template
    becomes the template with that one placeholder filled. This name exists for
    scepter's configs.

    Args:
        template_str: For fields, such as "a photo of {prompt}".
        meta_template_str: For the keys of meta.
    """

    template_str: str
    meta_template_str: str

    def __init__(
        self,
        *,
        template_str: str = "",
        meta_template_str: str = "",
    ) -> None: ...


@_keeps_arguments
class TensorToGPU(TransformOptions):
    """In compat.scepter, moves tensors to the process's GPU if it has one. In a loader it
    moves nothing: the config's device says where batches are made. This name exists for
    scepter's configs.

    Args:
        keys: The fields.
    """

    def __init__(
        self,
        keys: str | Sequence[str],
    ) -> None: ...


@_keeps_arguments
class ToNumpy(TransformOptions):
    """In compat.scepter, makes NumPy arrays of fields. In a loader it only copies them to
    output_key. This name exists for scepter's configs.

    Args:
        input_key: The fields.
        output_key: Where each goes.
    """

    input_key: str | Sequence[str]
    output_key: str | Sequence[str]

    def __init__(
        self,
        *,
        input_key: str | Sequence[str] = "img",
        output_key: str | Sequence[str] = "img",
    ) -> None: ...


@_keeps_arguments
class ToTensor(TransformOptions):
    """In compat.scepter, makes torch tensors of fields. In a loader, whose batches are
    arrays already, it only turns a number into an array of one. This name exists for
    scepter's configs.

    Args:
        keys: The fields.
    """

    def __init__(
        self,
        keys: str | Sequence[str],
    ) -> None: ...
