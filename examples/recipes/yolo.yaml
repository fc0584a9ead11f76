# Ultralytics 8.4's training data for detection at its defaults: a mosaic of four images in the
# first 90 of 100 epochs, of which a scaled and shifted square is kept. Images are uint8 RGB, which
# its trainer divides by 255.
#
# What differs from the original:
# - Partners come from the 128 visits around a sample, and there from a worker's latest 128.
# - Photos are shrunk with antialiasing, and their short side is rounded to the nearest, not up.
# - Shifts are whole pixels, and the canvas's outline is not blended with the fill.
# - The tenth that must be left of a box counts from its photo, and there from the cut mosaic.
# - Boxes and labels are listed by sample, and there joined, with batch_idx.
# - If albumentations is installed, the original adds a blur, a median blur, grey and CLAHE, each
#   to one image in a hundred.
dataset:
  name: Mosaic
  dataset: {name: Yolo, data: yolo/data.yaml, with_mask: false, with_keypoints: false}
  size: 640
  epochs: 90
transforms:
  # The canvas is 1280 wide, so this shifts by a tenth of 640.
  - {name: RandomAffine, degrees: 0, translate: [0.05, 0.05], scale: [0.5, 1.5], interpolation: bilinear, fill: 114}
  - {name: CenterCrop, size: 640}
  - {name: SanitizeBoundingBoxes, min_size: 2, min_visibility: 0.1, max_aspect_ratio: 100}
  - {name: RandomHSV, hue: 0.015, saturation: 0.7, value: 0.4}
  - RandomHorizontalFlip
  - ToImage
  - {name: ConvertBoundingBoxFormat, format: cxcywh, normalize: true}
batch_size: 16
shuffle: true
