# RT-DETR. The strong steps stop at epoch 71.
dataset: {name: Coco, annotations: coco/instances.json, root: coco/images, with_mask: false}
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
  - ImageToTensor
  - {name: ConvertBoundingBoxFormat, format: cxcywh, normalize: true}
batch_size: 4
shuffle: true
