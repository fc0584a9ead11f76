# Masked autoencoders for video: four different clips from one pass over each file.
dataset:
  name: VideoClips
  root: videos
  sampler: {name: Strided, num_frames: 16, stride: 4}
repeats: {count: 4}
transforms:
  - {name: RandomResizedCrop, size: 224, scale: [0.5, 1]}
  - RandomHorizontalFlip
  - VideoToTensor
  - {name: Normalize, mean: 0.45, std: 0.225}
batch_size: 8
shuffle: true
