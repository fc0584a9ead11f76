# DINO: two large views and eight small ones, from one decode.
dataset: {name: Images, root: images}
transforms:
  - name: Views
    views:
      - key: first
        transforms:
          - &large {name: RandomResizedCrop, size: 224, scale: [0.4, 1], interpolation: bicubic}
          - &flip_and_colour
            - RandomHorizontalFlip
            - name: RandomApply
              p: 0.8
              transforms: [{name: ColorJitter, brightness: 0.4, contrast: 0.4, saturation: 0.2, hue: 0.1}]
            - {name: RandomGrayscale, p: 0.2}
          - GaussianBlur
      - key: second
        transforms:
          - *large
          - *flip_and_colour
          - {name: RandomApply, p: 0.1, transforms: [GaussianBlur]}
          - {name: RandomSolarize, p: 0.2}
      - key: local
        count: 8
        transforms:
          - {name: RandomResizedCrop, size: 96, scale: [0.05, 0.4], interpolation: bicubic}
          - *flip_and_colour
          - {name: RandomApply, p: 0.5, transforms: [GaussianBlur]}
  - ImageToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
batch_size: 16
shuffle: true
