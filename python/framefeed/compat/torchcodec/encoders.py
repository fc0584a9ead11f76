"""torchcodec's encoders can be imported, and raise an error when they are used."""

from framefeed.compat.torchcodec._lacking import stand_ins

globals().update(
    stand_ins("AudioEncoder AudioStream Encoder JpegEncoder PngEncoder VideoEncoder VideoStream")
)
