# YOLO: a mosaic of four images until epoch 90, of which a scaled and shifted square is kept.
dataset:
  name: Mosaic
  dataset: {name: Coco, annotations: coco/instances.json, root: coco/images, with_mask: false}
  size: 640
  epochs: 90
transforms:
  - {name: RandomAffine, degrees: 0, translate: [0.05, 0.05], scale: [0.5, 1.5], interpolation: bilinear, fill: 114}
  - {name: CenterCrop, size: 640}
  - {name: SanitizeBoundingBoxes, min_size: 2}
  - {name: ColorJitter, brightness: 0.4, saturation: 0.7, hue: 0.015}
  - RandomHorizontalFlip
  - ImageToTensor
  - {name: ConvertBoundingBoxFormat, format: cxcywh, normalize: true}
batch_size: 4
shuffle: true
