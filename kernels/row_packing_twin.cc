#include "framefeed/kernels/row_packing_twin.h"

namespace framefeed::kernels {
namespace {

constexpr int kBlock = 16;

int ComponentAt(const RowsShape& shape, const Plane& rows, int y, int x, int c) {
  if (y < 0 || x < 0) return 0;
  const uint8_t* const pixel = rows.Row<uint8_t>(y) + x * shape.pixel_bytes;
  return shape.pixel_bytes == 3 && c != 1 ? pixel[c] - pixel[1] : pixel[c];
}

int Prediction(const RowsShape& shape, const Plane& rows, int y, int x, int c) {
  return ComponentAt(shape, rows, y, x - 1, c) + ComponentAt(shape, rows, y - 1, x, c) -
         ComponentAt(shape, rows, y - 1, x - 1, c);
}

bool Fits(int residual, int width) {
  return width == 0 ? residual == 0
                    : residual >= -(1 << (width - 1)) && residual < 1 << (width - 1);
}

void AppendComponent(const std::vector<int>& residuals, std::vector<std::byte>& packed) {
  const size_t widths = packed.size();
  packed.resize(widths + residuals.size() / (2 * kBlock));
  for (size_t block = 0; block < residuals.size() / kBlock; ++block) {
    const int* const values = &residuals[block * kBlock];
    int width = 0;
    for (int i = 0; i < kBlock; ++i) {
      while (!Fits(values[i], width)) ++width;
    }
    packed[widths + block / 2] |= static_cast<std::byte>(width << (block % 2 * 4));
    for (int bit = 0; bit < kBlock * width; ++bit) {
      if (bit % 8 == 0) packed.emplace_back();
      packed.back() |=
          static_cast<std::byte>((values[bit / width] >> (bit % width) & 1) << bit % 8);
    }
  }
}

std::vector<int> TakeComponent(int count, std::span<const std::byte>& packed) {
  const std::span widths = packed.first(count / (2 * kBlock));
  packed = packed.subspan(widths.size());
  std::vector<int> residuals(count);
  for (int block = 0; block < count / kBlock; ++block) {
    const int width = static_cast<int>(widths[block / 2]) >> (block % 2 * 4) & 15;
    for (int bit = 0; bit < kBlock * width; ++bit) {
      const int value = (static_cast<int>(packed[bit / 8]) >> bit % 8 & 1) << bit % width;
      residuals[block * kBlock + bit / width] += bit % width == width - 1 ? -value : value;
    }
    packed = packed.subspan(size_t{2} * width);
  }
  return residuals;
}

}  // namespace

std::vector<std::byte> PackRowsScalar(const RowsShape& shape, const Plane& rows) {
  std::vector<std::byte> packed;
  for (int y = 0; y < shape.height; ++y) {
    for (int c = 0; c < shape.pixel_bytes; ++c) {
      std::vector<int> residuals(shape.padded_width());
      for (int x = 0; x < shape.width; ++x) {
        const int difference = ComponentAt(shape, rows, y, x, c) - Prediction(shape, rows, y, x, c);
        residuals[x] = ((difference + 128) & 255) - 128;
      }
      AppendComponent(residuals, packed);
    }
  }
  return packed;
}

std::vector<uint8_t> UnpackRowsScalar(const RowsShape& shape, std::span<const std::byte> packed) {
  const int count = shape.pixel_bytes;
  std::vector<uint8_t> pixels(static_cast<size_t>(shape.height) * shape.width * count);
  const Plane rows = {reinterpret_cast<const std::byte*>(pixels.data()),
                      int64_t{shape.width} * count};
  for (int y = 0; y < shape.height; ++y) {
    std::vector<std::vector<int>> residuals;
    for (int c = 0; c < count; ++c)
      residuals.push_back(TakeComponent(shape.padded_width(), packed));
    for (int x = 0; x < shape.width; ++x) {
      const auto component = [&](int c) {
        return residuals[c][x] + Prediction(shape, rows, y, x, c);
      };
      for (int c = 0; c < count; ++c) {
        pixels[y * rows.stride + int64_t{x} * count + c] =
            static_cast<uint8_t>(component(c) + (count == 3 && c != 1 ? component(1) : 0));
      }
    }
  }
  return pixels;
}

}  // namespace framefeed::kernels
