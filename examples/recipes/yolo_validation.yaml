# Ultralytics 8.4's validation data for detection with rect=False: each image in a square of 640.
# By default the original instead sorts images by their shape, and pads each batch only to a
# rectangle that holds its images.
dataset: {name: Yolo, data: yolo/data.yaml, split: val, with_mask: false, with_keypoints: false}
transforms:
  - {name: Letterbox, size: 640, round_up: true}
  - ToImage
  - {name: ConvertBoundingBoxFormat, format: cxcywh, normalize: true}
batch_size: 16
evaluation: true
matrices: true # They take predicted boxes back to the photo.
