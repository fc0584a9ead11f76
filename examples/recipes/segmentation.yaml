# Semantic segmentation. Labels are padded with 255, which the loss should ignore.
dataset: {name: Segmentation, images: segmentation/images, masks: segmentation/labels}
transforms:
  - {name: Resize, size_range: [256, 1024]}
  - {name: FixedSizeCrop, size: 512}
  - RandomHorizontalFlip
  - ImageToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
batch_size: 4
shuffle: true
