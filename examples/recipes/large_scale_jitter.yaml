# Large-scale jitter, with instance masks.
dataset: {name: Coco, annotations: coco/instances.json, root: coco/images}
transforms:
  - RandomHorizontalFlip
  - {name: ScaleJitter, target_size: 1024, scale_range: [0.1, 2]}
  - {name: FixedSizeCrop, size: 1024, fill: [124, 116, 104]}
  - SanitizeBoundingBoxes
  - ImageToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
batch_size: 2
shuffle: true
