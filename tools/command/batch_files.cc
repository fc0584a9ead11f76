#include "framefeed/tools/command/batch_files.h"

#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/io/write_file.h"
#include "framefeed/kernels/gpu/device_tensor.h"

namespace framefeed::command {
namespace {

absl::Status WriteNpy(const std::filesystem::path& path, const Tensor& anywhere) {
  if (anywhere.dtype() == DType::kBfloat16)
    return InvalidArgument(path.string(), ": .npy files have no bfloat16");
  FF_ASSIGN_OR_RETURN(const Tensor tensor, ToDevice(anywhere, {}));
  constexpr const char* kTypes[] = {"|u1", "<i8", "<f4", "<f8", "<f2", "",
                                    "|b1", "|i1", "<i2", "<i4", "<u2"};
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  std::string header =
      absl::StrFormat("{'descr': '%s', 'fortran_order': False, 'shape': (%s%s)}",
                      kTypes[static_cast<int>(tensor.dtype())], absl::StrJoin(tensor.shape(), ", "),
                      tensor.shape().size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes.
  header.append(63 - (kMagic.size() + 2 + header.size()) % 64, ' ') += '\n';
  const char length[] = {static_cast<char>(header.size() % 256),
                         static_cast<char>(header.size() / 256)};
  return WriteFileAtomically(
      path, {kMagic,
             {length, 2},
             header,
             {reinterpret_cast<const char*>(tensor.data()), static_cast<size_t>(tensor.bytes())}});
}

std::string JsonMember(std::string_view key, const Value& value) {
  std::string json = "null";
  if (const auto* text = std::get_if<std::string>(&value)) json = JsonString(*text);
  if (const auto* whole = std::get_if<int64_t>(&value)) json = absl::StrCat(*whole);
  if (const auto* real = std::get_if<double>(&value); real && std::isfinite(*real)) {
    json = absl::StrFormat("%.15g", *real);
  }
  return absl::StrCat(JsonString(key), ": ", json);
}

}  // namespace

absl::Status WriteBatch(const std::filesystem::path& folder, int64_t number, const Batch& batch) {
  const auto path = [&](std::string_view field, std::string_view ending) {
    return folder /
           absl::StrFormat("%06d_%s%s", number, absl::StrReplaceAll(field, {{"/", "_"}}), ending);
  };
  for (const auto& [key, tensor] : batch.tensors)
    FF_RETURN_IF_ERROR(WriteNpy(path(key, ".npy"), tensor));
  std::vector<std::string> samples;
  for (int64_t i = 0; i < batch.size(); ++i) {
    std::vector<std::string> members;
    for (const auto& [key, value] : batch.meta[i]) members.push_back(JsonMember(key, value));
    for (const auto& [key, values] : batch.lists) {
      if (const auto* tensor = std::get_if<Tensor>(&values[i])) {
        FF_RETURN_IF_ERROR(WriteNpy(path(key, absl::StrCat("_", i, ".npy")), *tensor));
      } else {
        members.push_back(JsonMember(key, values[i]));
      }
    }
    samples.push_back(absl::StrCat("  {", absl::StrJoin(members, ", "), "}"));
  }
  return WriteFileAtomically(path("meta", ".json"),
                             {"[\n", absl::StrJoin(samples, ",\n"), "\n]\n"});
}

}  // namespace framefeed::command
