# Fine-tuning VideoMAE or MViT. Each sub-folder of videos is a class.
dataset:
  name: VideoClips
  root: videos
  sampler: {name: Strided, num_frames: 16, stride: 4}
repeats: {count: 2, same_frames: true}
transforms:
  - {name: RandAugment, policy: rand-m7-n4-mstd0.5-inc1, interpolation: bicubic}
  - {name: RandomResizedCrop, size: 224, antialias: false}
  - RandomHorizontalFlip
  - VideoToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - {name: RandomErasing, p: 0.25, value: random}
batch_transforms:
  - {name: MixUp, alpha: 0.8, cutmix_alpha: 1.0, label_smoothing: 0.1}
batch_size: 8
shuffle: true
