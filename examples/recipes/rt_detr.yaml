# RT-DETRv2's training data. The strong steps and the batches' random sizes stop at epoch 71.
# What differs from the original: there each GPU draws its own size, and here all ranks share one.
dataset:
  name: Coco
  annotations: coco/instances.json
  root: coco/images
  with_mask: false
  with_crowd: false
  first_label: 0
  keep_empty: true
  min_size: 0
transforms:
  - name: DuringEpochs
    epochs: 71
    transforms:
      - RandomPhotometricDistort
      - RandomZoomOut
      - {name: RandomApply, p: 0.8, transforms: [RandomIoUCrop]}
  - SanitizeBoundingBoxes
  - RandomHorizontalFlip
  - {name: Resize, size: [640, 640]}
  - SanitizeBoundingBoxes
  # The original also reaches the batch's size from 640, by taking the nearest pixels.
  - {name: DuringEpochs, epochs: 71, transforms: [{name: FitBucket, interpolation: nearest}]}
  - ImageToTensor
  - {name: ConvertBoundingBoxFormat, format: cxcywh, normalize: true}
order: {name: MultiScale, sizes: [480, 512, 544, 576, 608, 640, 640, 640, 672, 704, 736, 768, 800]}
batch_size: 4 # On each of four GPUs.
drop_last: true
