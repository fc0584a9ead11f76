# Video generation, as for Wan or Open-Sora. Each file has its caption in a .txt file beside it.
dataset:
  name: VideoClips
  root: media
  photos: true
  captions: true
  sampler: {name: Strided, num_frames: 1, fps: 16}
order:
  name: Buckets
  buckets:
    - {size: [480, 832], num_frames: 49, batch_size: 1}
    - {size: [832, 480], num_frames: 49, batch_size: 1}
    - {size: [640, 640], num_frames: 49, batch_size: 1}
    - {size: [480, 832], num_frames: 17, batch_size: 2}
    - {size: [832, 480], num_frames: 17, batch_size: 2}
    - {size: [640, 640], num_frames: 17, batch_size: 2}
    - {size: [640, 640], num_frames: 1, batch_size: 8}
transforms:
  - FitBucket
  - {name: NormalizeLevels, mean: 127.5, std: 127.5}
float_type: bfloat16
