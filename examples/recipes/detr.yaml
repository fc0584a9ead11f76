# DETR. A batch is padded to its largest image, and padding_mask is 1 there.
dataset: {name: Coco, annotations: coco/instances.json, root: coco/images, with_mask: false}
transforms:
  - RandomHorizontalFlip
  - name: RandomApply
    transforms:
      - {name: RandomShortestSize, min_size: [400, 500, 600]}
      - {name: RandomSizeCrop, min_size: 384, max_size: 600}
  - name: RandomShortestSize
    min_size: [480, 512, 544, 576, 608, 640, 672, 704, 736, 768, 800]
    max_size: 1333
  - ImageToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - {name: ConvertBoundingBoxFormat, format: cxcywh, normalize: true}
  - PaddingMask
batch_size: 2
shuffle: true
