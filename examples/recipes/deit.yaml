# DeiT. Each sub-folder of images is a class. An image's three repeats go to three batches.
dataset: {name: Images, root: images}
repeats: {count: 3, spread: true}
transforms:
  - {name: RandomResizedCrop, size: 224, interpolation: bicubic}
  - RandomHorizontalFlip
  - {name: RandAugment, policy: rand-m9-mstd0.5-inc1, interpolation: bicubic, fill: [124, 116, 104]}
  - ImageToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - {name: RandomErasing, p: 0.25, value: random}
batch_transforms:
  - {name: MixUp, alpha: 0.8, cutmix_alpha: 1.0, label_smoothing: 0.1}
batch_size: 16
shuffle: true
