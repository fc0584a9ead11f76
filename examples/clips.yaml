dataset:
  name: VideoClips
  root: videos  # searched recursively; each sub-folder is a class
  sampler: {name: Strided, num_frames: 16, stride: 4}
transforms:
  - {name: Resize, size: 256}
  - {name: RandomCrop, size: 224}
  - {name: RandomHorizontalFlip}
  - {name: VideoToTensor}
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
batch_size: 8
shuffle: true
