# `tools/bazel run //tools:generate` writes this file from the options messages. Do not edit.
"""The datasets of a config, as typed classes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from framefeed.options import DatasetLike, DatasetOptions, Options, SamplerLike, TableLike, TransformLike, _keeps_arguments

__all__ = [
    "Coco",
    "Images",
    "Mix",
    "Mosaic",
    "Segmentation",
    "VideoClips",
    "VideoWindows",
    "Vos",
    "Yolo",
    "YouTubeVis",
]


@_keeps_arguments
class Coco(DatasetOptions):
    """Detection and instance segmentation from a COCO file. Samples have image,
    image_size, original_size, image_id, boxes, labels, masks and crowd_boxes. Scaling
    and flipping come before the config's transforms, and normalising and padding after
    them.

    Args:
        annotations: The JSON file.
        root: Where its file names start. By default, beside it.
        classes: The category names of labels 1, 2 and so on; others are left out. By
            default all, whose ids must then ascend. Either by_id or as_listed takes all in
            that order.
        keep_empty: Keeps images without objects. With evaluation the default is true.
        min_size: Leaves out images with a shorter side than this, except in test_mode. With
            evaluation the default is 0.
        scales: Limits on the long and the short edge, as one pair or a list of pairs. By
            default images keep their size.
        scale_mode: Draws each limit between those of two scales, or draws one of the
            scales. By default range for two, and value for more. One of: range, value.
        antialias: Widens the filter when shrinking.
        flip_ratio: The probability of mirroring a sample.
        rgb_order: The order of the channels. One of: rgb, bgr.
        mean: With this or std, image becomes float32 (3, H, W): (level - mean) / std, for
            levels to 255.
        std: For all channels, or for each.
        size_divisor: Pads image and masks with zeros, below and to the right, to multiples
            of this.
        with_mask: Includes masks: uint8 (n, H, W) of 0 and 1.
        with_crowd: Includes crowd_boxes.
        crowds: What annotations with iscrowd are: with ignore they give crowd_boxes. By
            default so, but CVAT's brushed masks are objects, and far more crowds than COCO
            has are an error. One of: ignore, objects.
        with_label: Includes labels.
        first_label: The label of the first category. With 1, the class 0 is the background.
        with_keypoints: Includes keypoints: float32 (n, k, 3) of x, y and visibility.
        flip_pairs: The keypoints that change places in a mirror image, counted from 0; [[0,
            0]] says that none do. By default, those whose names differ only in left and
            right.
        proposals: An .npz file with an (n, 4) or (n, 5) array for each of the file's
            images. Samples get proposals, and proposal_scores from a fifth column.
        max_proposals: Takes only the first ones of each image.
        test_mode: Keeps every image and gives no ground truth. Each scale is a sample of
            its own, and so is its mirror image if flip_ratio is above 0.
        debug: Adds drawing to meta: the untransformed image with all its annotations.
        debug_folder: Saves each such drawing in this folder, as a PNG named after its
            sample's index.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        check_masks_first: Refuses the whole file over a bad RLE. Otherwise that makes a bad
            sample, for on_error.
        boxes_drawn_on: Whether annotations were drawn on photos as their EXIF tags turn
            them, or as they are stored. With auto the file's width and height tell, and a
            photo for which they cannot is an error. One of: auto, upright, stored.
    """

    annotations: str | PathLike[str]
    root: str | PathLike[str] | None
    classes: str | Sequence[str] | None
    keep_empty: bool
    min_size: int
    scales: Sequence[int] | Sequence[Sequence[int]] | None
    scale_mode: Literal["range", "value"] | None
    antialias: bool
    flip_ratio: float
    rgb_order: Literal["rgb", "bgr"]
    mean: float | Sequence[float] | None
    std: float | Sequence[float] | None
    size_divisor: int
    with_mask: bool
    with_crowd: bool
    crowds: Literal["ignore", "objects"] | None
    with_label: bool
    first_label: int
    with_keypoints: bool
    flip_pairs: Sequence[int] | Sequence[Sequence[int]] | None
    proposals: str | PathLike[str] | None
    max_proposals: int
    test_mode: bool
    debug: bool
    debug_folder: str | PathLike[str] | None
    allow_truncated: bool
    check_masks_first: bool
    boxes_drawn_on: Literal["auto", "upright", "stored"]

    def __init__(
        self,
        annotations: str | PathLike[str],
        root: str | PathLike[str] | None = None,
        *,
        classes: str | Sequence[str] | None = None,
        keep_empty: bool = False,
        min_size: int = 32,
        scales: Sequence[int] | Sequence[Sequence[int]] | None = None,
        scale_mode: Literal["range", "value"] | None = None,
        antialias: bool = False,
        flip_ratio: float = 0,
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        mean: float | Sequence[float] | None = None,
        std: float | Sequence[float] | None = None,
        size_divisor: int = 1,
        with_mask: bool = True,
        with_crowd: bool = True,
        crowds: Literal["ignore", "objects"] | None = None,
        with_label: bool = True,
        first_label: int = 1,
        with_keypoints: bool = False,
        flip_pairs: Sequence[int] | Sequence[Sequence[int]] | None = None,
        proposals: str | PathLike[str] | None = None,
        max_proposals: int = 1000,
        test_mode: bool = False,
        debug: bool = False,
        debug_folder: str | PathLike[str] | None = None,
        allow_truncated: bool = False,
        check_masks_first: bool = True,
        boxes_drawn_on: Literal["auto", "upright", "stored"] = "auto",
    ) -> None: ...


@_keeps_arguments
class Images(DatasetOptions):
    """The images of a folder or a list. Samples have image and label, and img_path in
    their meta.

    Args:
        root: A folder to search for images; its sub-folders are the classes, and its
            metadata.jsonl, .csv or .parquet is used. With a list, where the list's relative
            paths start instead of beside it.
        list: A file with an image and its label on each row: delimited text, JSON, JSON
            Lines or Parquet, which may hold the files themselves. A pattern such as
            train-*.parquet names several.
        shards: Instead of those, tar files in WebDataset's form: their paths, a folder of
            them, or a pattern with * or braces. A sample's .cls member is its label, and
            its .txt and .json members go to meta.
        columns: Names the columns of a list: path, label and labels. Others go to meta.
        classes: Fixes the labels, so that training and validation agree: the names in
            order, or the path of the training folder or list. By default, the sorted names.
            by_number or by_name says how to sort.
        column_names: What the list's columns mean, as a map such as {path: file, label:
            action}. It may also be given as columns.
        path_template: Makes each path from its row's columns. A format such as 06d fills a
            number up with zeros.
        classes_file: Instead of classes, a file of them: a name on each line, with or
            without its number, or JSON.
        captions: Reads caption into meta, from the .txt file that has each file's name.
        index_cache: A folder that keeps each tar file's table, for other ranks and later
            runs.
        multi_label: Rows may have several labels, and samples get labels: float32 with 1
            for each class present.
        load: False leaves out image, for transforms that begin with LoadImageFromFile.
        mode: With auto, photos are RGB, float output keeps all of 16 bits, and files that
            have no RGB form are as with unchanged. That gives each file's own channels and
            type, and also finds .npy files. With rgb, every picture is 8-bit RGB. One of:
            auto, rgb, unchanged.
        rgb_order: The order of the channels. One of: rgb, bgr.
        alpha: What becomes of transparency. One of: over_white, drop.
        exif_orientation: Turns pictures as their EXIF tags say.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        dct_scaling: Lossy: decodes a JPEG at 1/2, 1/4 or 1/8 of its size where it is to be
            shrunk that much.
    """

    root: str | PathLike[str] | None
    list: str | PathLike[str] | TableLike | None
    shards: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    columns: str | Sequence[str] | Mapping[Any, str] | None
    classes: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    column_names: Sequence[str] | Sequence[Sequence[str]] | Mapping[Any, str] | None
    path_template: str | None
    classes_file: str | PathLike[str] | None
    captions: bool
    index_cache: str | PathLike[str] | None
    multi_label: bool
    load: bool
    mode: Literal["auto", "rgb", "unchanged"]
    rgb_order: Literal["rgb", "bgr"]
    alpha: Literal["over_white", "drop"]
    exif_orientation: bool
    allow_truncated: bool
    dct_scaling: bool

    def __init__(
        self,
        root: str | PathLike[str] | None = None,
        *,
        list: str | PathLike[str] | TableLike | None = None,
        shards: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        columns: str | Sequence[str] | Mapping[Any, str] | None = None,
        classes: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        column_names: Sequence[str] | Sequence[Sequence[str]] | Mapping[Any, str] | None = None,
        path_template: str | None = None,
        classes_file: str | PathLike[str] | None = None,
        captions: bool = False,
        index_cache: str | PathLike[str] | None = None,
        multi_label: bool = False,
        load: bool = True,
        mode: Literal["auto", "rgb", "unchanged"] = "auto",
        rgb_order: Literal["rgb", "bgr"] = "rgb",
        alpha: Literal["over_white", "drop"] = "over_white",
        exif_orientation: bool = True,
        allow_truncated: bool = False,
        dct_scaling: bool = False,
    ) -> None: ...


@_keeps_arguments
class Mix(DatasetOptions):
    """Several datasets as one, one after another. Samples get part, the number of theirs.
    Classes of one name get one label.

    Args:
        parts: Each has a dataset, and optionally transforms, which come before the
            config's, and a weight, its share of an epoch. With weights the order is
            Weighted; without, each sample comes once.
    """

    @_keeps_arguments
    class Part(Options):
        """Each has a dataset, and optionally transforms, which come before the config's, and a
        weight, its share of an epoch. With weights the order is Weighted; without, each
        sample comes once.

        Args:
            dataset: Any dataset, also another Mix.
            weight: Its share of an epoch.
            transforms: They come before the config's.
        """

        dataset: DatasetLike
        weight: float | None
        transforms: TransformLike | Sequence[TransformLike] | None

        def __init__(
            self,
            dataset: DatasetLike,
            *,
            weight: float | None = None,
            transforms: TransformLike | Sequence[TransformLike] | None = None,
        ) -> None: ...

    parts: Part | Sequence[Part]

    def __init__(
        self,
        parts: Part | Sequence[Part],
    ) -> None: ...


@_keeps_arguments
class Mosaic(DatasetOptions):
    """YOLO's mosaic: a sample and three random others meet at a random point of a canvas
    of twice size. Their boxes, masks and keypoints are joined, and all other fields are
    the first's.

    Args:
        dataset: Any dataset whose samples have one picture.
        size: Each picture is scaled to fit a square of this side, or [height, width].
        center_range: The range of the meeting point's x and y, as parts of the canvas.
        fill: The level of the bare canvas, for all channels or for each.
        p: The probability of a mosaic. Otherwise the sample lies alone in the middle of the
            same canvas. With evaluation the default is 0.
        epochs: Makes mosaics only in these, given as for DuringEpochs.
        buffer: In a shuffled epoch, partners come from this many samples that the rank
            visits just before and after, and as many scaled images stay in memory, so that
            each is decoded about once. With 0 they come from the whole dataset, and each
            mosaic decodes its own.
    """

    dataset: DatasetLike
    size: int | Sequence[int]
    center_range: Sequence[float]
    fill: float | Sequence[float]
    p: float
    epochs: int | Sequence[int] | None
    buffer: int

    def __init__(
        self,
        dataset: DatasetLike,
        size: int | Sequence[int],
        *,
        center_range: Sequence[float] = (0.25, 0.75),
        fill: float | Sequence[float] = 114,
        p: float = 1,
        epochs: int | Sequence[int] | None = None,
        buffer: int = 128,
    ) -> None: ...


@_keeps_arguments
class Segmentation(DatasetOptions):
    """Images, each with a PNG, TIFF or BMP of labels under the same name. Samples have
    image, masks, which is (H, W) of uint8 or, if that cannot hold the labels, of int32,
    and original_size, and img_path and mask_path in their meta.

    Args:
        images: A folder to search for images.
        masks: The folder of the labels, with the same sub-folders. They are palette indices
            or grey levels.
        list: A text file with the names to take, one on each line and without their
            extensions. By default, every image that has labels.
        image_suffix: What an image's name has before its extension, and that of its labels
            has not.
        mask_suffix: The reverse.
        mode: How images of more than 8 bits, or of other channels than RGB, are read. It is
            as in Images. One of: auto, rgb, unchanged.
        ignore: The label that padding gets. By default 255, or 65535 if there are labels
            above 255.
        classes: The name of each label. A mask with any other label but ignore is then an
            error.
        exif_orientation: Whether labels were drawn on photos as their EXIF tags turn them.
            By default a mask's size tells, and it is an error if that cannot. Labels are
            never turned.
        label_map: The label that a value in the files stands for. Values that it does not
            name stay as they are.
        reduce_zero_label: Makes 0 the label ignore, and every other one less, as ADE20K
            needs. It follows label_map.
        soft_edges: With threshold, greys from 128 up are the label 1 and the rest 0. With
            keep, every grey is a label. By default a mask with soft edges is an error. One
            of: keep, threshold.
        skip_unpaired: Leaves out an image without labels, and labels without an image.
            Otherwise they are errors. With evaluation the default is false.
    """

    images: str | PathLike[str]
    masks: str | PathLike[str]
    list: str | PathLike[str] | None
    image_suffix: str | None
    mask_suffix: str | None
    mode: Literal["auto", "rgb", "unchanged"]
    ignore: int | None
    classes: str | Sequence[str] | None
    exif_orientation: bool | None
    label_map: Sequence[str | float] | Sequence[Sequence[str | float]] | Mapping[Any, str | float] | None
    reduce_zero_label: bool | None
    soft_edges: Literal["keep", "threshold"] | None
    skip_unpaired: bool

    def __init__(
        self,
        images: str | PathLike[str],
        masks: str | PathLike[str],
        *,
        list: str | PathLike[str] | None = None,
        image_suffix: str | None = None,
        mask_suffix: str | None = None,
        mode: Literal["auto", "rgb", "unchanged"] = "auto",
        ignore: int | None = None,
        classes: str | Sequence[str] | None = None,
        exif_orientation: bool | None = None,
        label_map: Sequence[str | float] | Sequence[Sequence[str | float]] | Mapping[Any, str | float] | None = None,
        reduce_zero_label: bool | None = None,
        soft_edges: Literal["keep", "threshold"] | None = None,
        skip_unpaired: bool = True,
    ) -> None: ...


@_keeps_arguments
class VideoClips(DatasetOptions):
    """One clip from each video of a folder or a list. Samples have video, label,
    frame_indices, frame_times, is_real_frame and fps, and video_path in their meta.

    Args:
        root: A folder to search for videos; its sub-folders are the classes, and its
            metadata.jsonl, .csv or .parquet is used. With a list, where the list's relative
            paths start instead of beside it.
        list: A file with a video and its label on each row: delimited text, JSON, JSON
            Lines or Parquet, which may hold the files themselves. A pattern such as
            train-*.parquet names several.
        shards: Instead of those, tar files in WebDataset's form: their paths, a folder of
            them, or a pattern with * or braces. A sample's .cls member is its label, and
            its .txt and .json members go to meta.
        sampler: Which frames to take.
        columns: Names the columns of a list: path, label, labels, start and end. Others go
            to meta.
        classes: Fixes the labels, so that training and validation agree: the names in
            order, or the path of the training folder or list. By default, the sorted names.
            by_number or by_name says how to sort.
        column_names: What the list's columns mean, as a map such as {path: file, label:
            action}. It may also be given as columns.
        path_template: Makes each path from its row's columns. A format such as 06d fills a
            number up with zeros.
        classes_file: Instead of classes, a file of them: a name on each line, with or
            without its number, or JSON.
        captions: Reads caption into meta, from the .txt file that has each file's name.
        photos: Takes photos too, as videos of one frame. Without it, the images of a folder
            are its frames.
        multi_label: Rows may have several labels, and samples get labels: float32 with 1
            for each class present.
        audio: Adds audio to each sample, as float32 (channels, samples). Its keys are
            sample_rate, channels, duration in seconds, and allow_missing for silence where
            a video has none.
        index_cache: A folder that keeps each video's index and each tar file's table, for
            other ranks and later runs.
        index_memory_mb: How many MiB of indexes stay in memory. An hour at 30 fps takes
            about 0.6, and its sound as much.
        open_readers: How many files stay open with their decoders, for other rows of the
            same video to use.
        stream: The video stream's number. By default, the one that ffmpeg would pick.
        tone_map: Maps PQ and HLG video to BT.709, so that it looks like other video.
            Without it they stay as coded.
        index_by_decoding: Indexes each video by decoding all of it, which is slow but reads
            any stream exactly. Set index_cache with it.
        square_pixels: Stretches pictures by their sample aspect ratio.
        frame_folder_fps: The rate of videos that are folders of frames, for rows without an
            fps of their own. It is needed where a row or the sampler counts in seconds.
        clips_from: Which to take from a root that holds both videos and folders of frames.
            One of: videos, frame_folders, both.
    """

    @_keeps_arguments
    class Audio(Options):
        """Adds audio to each sample, as float32 (channels, samples). Its keys are sample_rate,
        channels, duration in seconds, and allow_missing for silence where a video has none.

        Args:
            sample_rate: Samples per second.
            channels: 1 mixes down to mono.
            duration: Seconds from the clip's first frame. By default, until its last frame
                ends.
            allow_missing: Gives silence for a video without audio, instead of an error.
        """

        sample_rate: int
        channels: int
        duration: float | None
        allow_missing: bool

        def __init__(
            self,
            *,
            sample_rate: int = 16000,
            channels: int = 1,
            duration: float | None = None,
            allow_missing: bool = False,
        ) -> None: ...

    root: str | PathLike[str] | None
    list: str | PathLike[str] | TableLike | None
    shards: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    sampler: SamplerLike
    columns: str | Sequence[str] | Mapping[Any, str] | None
    classes: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    column_names: Sequence[str] | Sequence[Sequence[str]] | Mapping[Any, str] | None
    path_template: str | None
    classes_file: str | PathLike[str] | None
    captions: bool
    photos: bool
    multi_label: bool
    audio: Audio | None
    index_cache: str | PathLike[str] | None
    index_memory_mb: int
    open_readers: int
    stream: int | None
    tone_map: bool
    index_by_decoding: bool
    square_pixels: bool
    frame_folder_fps: float | None
    clips_from: Literal["videos", "frame_folders", "both"] | None

    def __init__(
        self,
        root: str | PathLike[str] | None = None,
        *,
        list: str | PathLike[str] | TableLike | None = None,
        shards: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        sampler: SamplerLike,
        columns: str | Sequence[str] | Mapping[Any, str] | None = None,
        classes: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        column_names: Sequence[str] | Sequence[Sequence[str]] | Mapping[Any, str] | None = None,
        path_template: str | None = None,
        classes_file: str | PathLike[str] | None = None,
        captions: bool = False,
        photos: bool = False,
        multi_label: bool = False,
        audio: Audio | None = None,
        index_cache: str | PathLike[str] | None = None,
        index_memory_mb: int = 1024,
        open_readers: int = 16,
        stream: int | None = None,
        tone_map: bool = True,
        index_by_decoding: bool = False,
        square_pixels: bool = False,
        frame_folder_fps: float | None = None,
        clips_from: Literal["videos", "frame_folders", "both"] | None = None,
    ) -> None: ...


@_keeps_arguments
class VideoWindows(DatasetOptions):
    """Sliding windows over each video of a folder, or over each stretch of a list. Samples
    are those of VideoClips, with video_index, window_index and window_count in their
    meta.

    Args:
        root: A folder to search for videos; its sub-folders are the classes, and its
            metadata.jsonl, .csv or .parquet is used. With a list, where the list's relative
            paths start instead of beside it.
        list: A file with a video and its label on each row: delimited text, JSON, JSON
            Lines or Parquet, which may hold the files themselves. A pattern such as
            train-*.parquet names several.
        shards: Instead of those, tar files in WebDataset's form: their paths, a folder of
            them, or a pattern with * or braces. A sample's .cls member is its label, and
            its .txt and .json members go to meta.
        num_frames: Frames in each window.
        stride: From one frame of a window to the next, in frames.
        step: From one window's start to the next one's, in frames. By default num_frames
            times stride, so that each starts where the last one ends.
        tail: What becomes of the frames after the last whole window. With overlap, one more
            window ends at the last frame. With pad, it keeps the step and repeats its last
            frame. drop leaves them out. One of: overlap, pad, drop.
        columns: Names the columns of a list: path, label, labels, start and end. Others go
            to meta.
        classes: Fixes the labels, so that training and validation agree: the names in
            order, or the path of the training folder or list. By default, the sorted names.
            by_number or by_name says how to sort.
        column_names: What the list's columns mean, as a map such as {path: file, label:
            action}. It may also be given as columns.
        path_template: Makes each path from its row's columns. A format such as 06d fills a
            number up with zeros.
        classes_file: Instead of classes, a file of them: a name on each line, with or
            without its number, or JSON.
        captions: Reads caption into meta, from the .txt file that has each file's name.
        multi_label: Rows may have several labels, and samples get labels: float32 with 1
            for each class present.
        audio: Adds audio to each sample, as float32 (channels, samples). Its keys are
            sample_rate, channels, duration in seconds, and allow_missing for silence where
            a video has none.
        index_cache: A folder that keeps each video's index and each tar file's table, for
            other ranks and later runs.
        index_memory_mb: How many MiB of indexes stay in memory. An hour at 30 fps takes
            about 0.6, and its sound as much.
        open_readers: How many files stay open with their decoders, for other rows of the
            same video to use.
        stream: The video stream's number. By default, the one that ffmpeg would pick.
        tone_map: Maps PQ and HLG video to BT.709, so that it looks like other video.
            Without it they stay as coded.
        index_by_decoding: Indexes each video by decoding all of it, which is slow but reads
            any stream exactly. Set index_cache with it.
        square_pixels: Stretches pictures by their sample aspect ratio.
        frame_folder_fps: The rate of videos that are folders of frames, for rows without an
            fps of their own. It is needed where a row counts in seconds.
        clips_from: Which to take from a root that holds both videos and folders of frames.
            One of: videos, frame_folders, both.
    """

    @_keeps_arguments
    class Audio(Options):
        """Adds audio to each sample, as float32 (channels, samples). Its keys are sample_rate,
        channels, duration in seconds, and allow_missing for silence where a video has none.

        Args:
            sample_rate: Samples per second.
            channels: 1 mixes down to mono.
            duration: Seconds from the clip's first frame. By default, until its last frame
                ends.
            allow_missing: Gives silence for a video without audio, instead of an error.
        """

        sample_rate: int
        channels: int
        duration: float | None
        allow_missing: bool

        def __init__(
            self,
            *,
            sample_rate: int = 16000,
            channels: int = 1,
            duration: float | None = None,
            allow_missing: bool = False,
        ) -> None: ...

    root: str | PathLike[str] | None
    list: str | PathLike[str] | TableLike | None
    shards: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    num_frames: int
    stride: int
    step: int | None
    tail: Literal["overlap", "pad", "drop"]
    columns: str | Sequence[str] | Mapping[Any, str] | None
    classes: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    column_names: Sequence[str] | Sequence[Sequence[str]] | Mapping[Any, str] | None
    path_template: str | None
    classes_file: str | PathLike[str] | None
    captions: bool
    multi_label: bool
    audio: Audio | None
    index_cache: str | PathLike[str] | None
    index_memory_mb: int
    open_readers: int
    stream: int | None
    tone_map: bool
    index_by_decoding: bool
    square_pixels: bool
    frame_folder_fps: float | None
    clips_from: Literal["videos", "frame_folders", "both"] | None

    def __init__(
        self,
        root: str | PathLike[str] | None = None,
        *,
        list: str | PathLike[str] | TableLike | None = None,
        shards: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        num_frames: int,
        stride: int = 1,
        step: int | None = None,
        tail: Literal["overlap", "pad", "drop"] = "overlap",
        columns: str | Sequence[str] | Mapping[Any, str] | None = None,
        classes: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        column_names: Sequence[str] | Sequence[Sequence[str]] | Mapping[Any, str] | None = None,
        path_template: str | None = None,
        classes_file: str | PathLike[str] | None = None,
        captions: bool = False,
        multi_label: bool = False,
        audio: Audio | None = None,
        index_cache: str | PathLike[str] | None = None,
        index_memory_mb: int = 1024,
        open_readers: int = 16,
        stream: int | None = None,
        tone_map: bool = True,
        index_by_decoding: bool = False,
        square_pixels: bool = False,
        frame_folder_fps: float | None = None,
        clips_from: Literal["videos", "frame_folders", "both"] | None = None,
    ) -> None: ...


@_keeps_arguments
class Vos(DatasetOptions):
    """Video object segmentation from folders of frames or video files, and PNG masks.
    Without a sampler, each frame is a sample, in order, with image, masks, video_index,
    frame_index, original_size and save. With one, each video gives a training clip,
    with video, masks and frame_indices.

    Args:
        root: The dataset's folder.
        layout: With folders, the root has JPEGImages/VIDEO and Annotations/VIDEO. In every
            layout, a file such as VIDEO.mp4 may stand in place of a folder of frames. One
            of: folders, davis, youtube_vos.
        image_set: For davis: the file under ImageSets that names the videos. By default,
            all are taken.
        resolution: For davis: the sub-folder. By default 480p if size is 480, else
            Full-Resolution or 1080p.
        split: For youtube_vos: the part of the dataset.
        size: Scales frames and masks to this short side.
        antialias: Widens the filter when shrinking.
        use_all_mask: Gives every mask, not only a video's first. With youtube_vos or a
            sampler it is always so.
        sampler: Chooses each clip from a video's frames that have masks.
        max_objects: Keeps at most so many objects, drawn from those of a clip's first
            frame, and makes the others background. A clip is then drawn again until its
            first frame shows an object.
        fps: The rate of a folder's frames that have masks, for samplers that count in
            seconds. Unless it is given, a folder's frame_times are NaN. A video file has
            its own rate.
        soft_edges: With threshold, greys from 128 up are the object 255 and the rest 0.
            With keep, every grey is an object. By default a mask with soft edges is an
            error. One of: keep, threshold.
        exif_orientation: Whether masks were drawn on frames as their EXIF tags turn them.
            By default the first mask's size tells, and it is an error if that cannot.
        first_frame_number: For video files: the number that a mask of a video's first frame
            has in its name, or would have. By default the masks' names tell, and it is an
            error if they cannot.
        frames_per_number: For video files: how many frames lie from one number in masks'
            names to the next. By default 1, but masks without a gap that end before their
            video does are an error.
    """

    root: str | PathLike[str]
    layout: Literal["folders", "davis", "youtube_vos"]
    image_set: str | None
    resolution: str | None
    split: str
    size: int | None
    antialias: bool
    use_all_mask: bool
    sampler: SamplerLike | None
    max_objects: int | None
    fps: float
    soft_edges: Literal["keep", "threshold"] | None
    exif_orientation: bool | None
    first_frame_number: int | None
    frames_per_number: int | None

    def __init__(
        self,
        root: str | PathLike[str],
        *,
        layout: Literal["folders", "davis", "youtube_vos"] = "folders",
        image_set: str | None = None,
        resolution: str | None = None,
        split: str = "valid",
        size: int | None = None,
        antialias: bool = False,
        use_all_mask: bool = False,
        sampler: SamplerLike | None = None,
        max_objects: int | None = None,
        fps: float = 24,
        soft_edges: Literal["keep", "threshold"] | None = None,
        exif_orientation: bool | None = None,
        first_frame_number: int | None = None,
        frames_per_number: int | None = None,
    ) -> None: ...


@_keeps_arguments
class Yolo(DatasetOptions):
    """Detection, instance segmentation and pose from YOLO's data.yaml and label files.
    Samples have image, original_size, boxes in pixels and labels from 0, with masks for
    polygons and keypoints for a kpt_shape.

    Args:
        data: The data.yaml file.
        split: The key in that file whose images to take: train, val, test or any other.
            With evaluation the default is val.
        root: The folder that holds the splits. It replaces the file's path.
        classes: The names of labels 0, 1 and so on; objects of other classes are left out.
            By default all, as the file numbers them. If the file has no names, these name
            all its classes.
        keep_empty: Keeps images without objects, as backgrounds.
        with_mask: Includes masks: uint8 (n, H, W) of 0 and 1. By default, if every object
            has a polygon.
        with_keypoints: Includes keypoints: float32 (n, k, 3) of x, y and visibility. By
            default, if the file has a kpt_shape.
        flip_pairs: The keypoints that change places in a mirror image, counted from 0; [[0,
            0]] says that none do. By default, the file's flip_idx.
        skip_bad_labels: Leaves out an image whose label file has a bad row, as Ultralytics
            does. Otherwise that is an error.
        test_mode: Reads no label file, and gives no ground truth.
        exif_orientation: Whether labels were drawn on photos as their EXIF tags turn them,
            which Ultralytics assumes.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
    """

    data: str | PathLike[str]
    split: str
    root: str | PathLike[str] | None
    classes: str | Sequence[str] | None
    keep_empty: bool
    with_mask: bool | None
    with_keypoints: bool | None
    flip_pairs: Sequence[int] | Sequence[Sequence[int]] | None
    skip_bad_labels: bool
    test_mode: bool
    exif_orientation: bool
    allow_truncated: bool

    def __init__(
        self,
        data: str | PathLike[str],
        split: str = "train",
        *,
        root: str | PathLike[str] | None = None,
        classes: str | Sequence[str] | None = None,
        keep_empty: bool = True,
        with_mask: bool | None = None,
        with_keypoints: bool | None = None,
        flip_pairs: Sequence[int] | Sequence[Sequence[int]] | None = None,
        skip_bad_labels: bool = False,
        test_mode: bool = False,
        exif_orientation: bool = True,
        allow_truncated: bool = False,
    ) -> None: ...


@_keeps_arguments
class YouTubeVis(DatasetOptions):
    """Video instance segmentation from a JSON file of YouTube-VIS or OVIS. Each video
    gives a clip, with video, boxes, masks, labels, track_ids, crowd_boxes, video_id and
    original_size.

    Args:
        annotations: The JSON file.
        root: Where its file names start. By default in JPEGImages beside it, or else in its
            own folder.
        sampler: Chooses each clip's frames. By default a sample is its whole video.
        fps: The rate of the listed frames, which the file does not state. Samplers that
            count in seconds need it, and frame_times are NaN without it.
        classes: The category names of labels 1, 2 and so on; others are left out. By
            default all, whose ids must then ascend. Either by_id or as_listed takes all in
            that order.
        first_label: The label of the first category. With 1, the class 0 is the background.
        keep_empty: Keeps videos without objects. With evaluation the default is true.
        with_mask: Includes masks: uint8 (T, n, H, W) of 0 and 1.
        with_crowd: Includes crowd_boxes.
        crowds: What tracks with iscrowd are: with ignore they give crowd_boxes. By default
            so, but far more crowds than COCO has are an error. One of: ignore, objects.
        test_mode: Keeps every video and gives no ground truth, as a file without
            annotations needs.
        check_masks_first: Refuses the whole file over a bad RLE. Otherwise that makes a bad
            sample, for on_error.
        allow_truncated: Reads what there is of a JPEG or PNG that is cut short, instead of
            failing.
        exif_orientation: Whether annotations were drawn on frames as their EXIF tags turn
            them. By default the file's width and height tell, and it is an error if they
            cannot.
    """

    annotations: str | PathLike[str]
    root: str | PathLike[str] | None
    sampler: SamplerLike | None
    fps: float | None
    classes: str | Sequence[str] | None
    first_label: int
    keep_empty: bool
    with_mask: bool
    with_crowd: bool
    crowds: Literal["ignore", "objects"] | None
    test_mode: bool
    check_masks_first: bool
    allow_truncated: bool
    exif_orientation: bool | None

    def __init__(
        self,
        annotations: str | PathLike[str],
        root: str | PathLike[str] | None = None,
        sampler: SamplerLike | None = None,
        *,
        fps: float | None = None,
        classes: str | Sequence[str] | None = None,
        first_label: int = 1,
        keep_empty: bool = False,
        with_mask: bool = True,
        with_crowd: bool = True,
        crowds: Literal["ignore", "objects"] | None = None,
        test_mode: bool = False,
        check_masks_first: bool = True,
        allow_truncated: bool = False,
        exif_orientation: bool | None = None,
    ) -> None: ...
