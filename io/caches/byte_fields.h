#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

// The fields of the cache's entries: numbers as the machine holds them, and texts after their
// lengths. One function can describe a format for both directions, by taking either class.
namespace framefeed::internal {

class FieldWriter {
 public:
  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (Add(fields), ...);
  }

  std::string bytes;

 private:
  template <typename Field>
  void Add(const Field& field) {
    if constexpr (std::is_arithmetic_v<Field>) {
      bytes.append(reinterpret_cast<const char*>(&field), sizeof(field));
    } else if constexpr (std::is_enum_v<Field>) {
      Add(static_cast<int32_t>(field));
    } else {
      Add(static_cast<uint32_t>(field.size()));
      bytes.append(field);
    }
  }
};

// Past the end of its bytes it gives zeros, and is no longer ok().
class FieldParser {
 public:
  explicit FieldParser(std::string_view bytes) : rest_(bytes) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (Take(fields), ...);
  }

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view Bytes(size_t count) {
    ok_ = ok_ && count <= rest_.size();
    const std::string_view bytes = rest_.substr(0, ok_ ? count : 0);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  template <typename Number>
  Number Next() {
    Number number = 0;
    Bytes(sizeof(number)).copy(reinterpret_cast<char*>(&number), sizeof(number));
    return number;
  }

  template <typename Field>
  void Take(Field& field) {
    if constexpr (std::is_same_v<Field, bool>) {
      field = Next<uint8_t>() != 0;
    } else if constexpr (std::is_arithmetic_v<Field>) {
      field = Next<Field>();
    } else if constexpr (std::is_enum_v<Field>) {
      field = static_cast<Field>(Next<int32_t>());
    } else {
      field = Bytes(Next<uint32_t>());
    }
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace framefeed::internal
