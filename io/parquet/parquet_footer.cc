#include "framefeed/io/parquet/parquet_footer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "framefeed/core/random.h"
#include "framefeed/core/status.h"
#include "framefeed/io/parquet/parquet_limits.h"
#include "framefeed/io/parquet/thrift_reader.h"

// The fields' numbers are those of parquet.thrift, and each function says which struct it reads.

namespace framefeed::internal {
namespace {

// The columns' tree comes as a list, with each parent before its children.
class SchemaParser {
 public:
  explicit SchemaParser(std::vector<ParquetColumn>& columns) : columns_(columns) {}

  // SchemaElement.
  void ReadElement(ThriftReader& in) {
    constexpr int kByteArray = 6;
    constexpr int kRequired = 0;
    constexpr int kRepeated = 2;
    Node node;
    std::optional<int64_t> type;
    int64_t repetition = kRequired;
    bool is_annotated = false;
    in.Struct([&](int field) {
      if (field == 1) type = in.Number();
      if (field == 3) repetition = in.Number();
      if (field == 4) node.leaf.name = in.Text();
      if (field == 5) node.children_left = in.Number();
      if (field == 6 || field == 10) is_annotated = true;
    });
    if (!std::exchange(has_root_, true)) {
      open_.push_back({{.depth = 0}, node.children_left});
      return;
    }
    while (!open_.empty() && open_.back().children_left == 0) open_.pop_back();
    if (open_.empty() || (!type && node.children_left == 0)) return in.Refuse();
    Node& parent = open_.back();
    --parent.children_left;
    node.leaf.depth = parent.leaf.depth + 1;
    node.leaf.definition_level = parent.leaf.definition_level + (repetition == kRequired ? 0 : 1);
    node.leaf.is_repeated = parent.leaf.is_repeated || repetition == kRepeated;
    node.leaf.is_binary = type == kByteArray && !is_annotated;
    if (node.leaf.depth == 1) columns_.push_back({node.leaf.name});
    if (node.children_left > 0) {
      open_.push_back(std::move(node));
    } else {
      columns_.back().leaves.push_back(std::move(node.leaf));
    }
  }

 private:
  struct Node {
    ParquetLeaf leaf;
    int64_t children_left = 0;
  };

  std::vector<ParquetColumn>& columns_;
  std::vector<Node> open_;
  bool has_root_ = false;
};

// ColumnMetaData.
void ReadChunkMetadata(ThriftReader& in, ParquetChunk& chunk) {
  constexpr int kDeltaLengthByteArray = 6;
  constexpr int kDeltaByteArray = 7;
  int64_t dictionary_start = 0;
  in.Struct([&](int field) {
    if (field == 2) {
      in.List([&] {
        const int64_t encoding = in.Number();
        if (encoding == kDeltaLengthByteArray || encoding == kDeltaByteArray)
          chunk.has_delta_encoding = true;
      });
    }
    if (field == 4) chunk.codec = static_cast<ParquetCodec>(in.Number());
    if (field == 6) chunk.plain_bytes = in.Number();
    if (field == 7) chunk.stored_bytes = in.Number();
    if (field == 9) chunk.start = in.Number();
    if (field == 11) dictionary_start = in.Number();
    if (field == 12) {
      in.Struct([&](int statistic) {
        if (statistic == 3) chunk.nulls = in.Number();
      });
    }
  });
  if (dictionary_start > 0) chunk.start = std::min(chunk.start, dictionary_start);
}

// ColumnChunk.
ParquetChunk ReadChunk(ThriftReader& in) {
  ParquetChunk chunk;
  bool has_metadata = false;
  in.Struct([&](int field) {
    if (field == 3) {
      ReadChunkMetadata(in, chunk);
      has_metadata = true;
    }
    if (field == 4) chunk.page_list_start = in.Number();
    if (field == 5) chunk.page_list_bytes = in.Number();
  });
  if (!has_metadata) in.Refuse();
  return chunk;
}

// RowGroup.
void ReadRowGroup(ThriftReader& in, const std::vector<ParquetLeaf*>& leaves,
                  ParquetFooter& footer) {
  size_t chunks = 0;
  int64_t rows = 0;
  in.Struct([&](int field) {
    if (field == 3) rows = in.Number();
    if (field != 1) return;
    in.List([&] {
      if (chunks == leaves.size()) return in.Refuse();
      const ParquetChunk& chunk = leaves[chunks++]->chunks.emplace_back(ReadChunk(in));
      footer.layout_hash =
          Random(footer.layout_hash).Derive(chunk.start).Derive(chunk.stored_bytes).Bits();
    });
  });
  if (chunks != leaves.size() || footer.rows() > INT64_MAX / 2) return in.Refuse();
  footer.group_starts.push_back(footer.rows() + rows);
}

// FileMetaData.
void ReadMetadata(ThriftReader& in, ParquetFooter& footer) {
  std::vector<ParquetLeaf*> leaves;
  in.Struct([&](int field) {
    if (field == 2) {
      if (!footer.columns.empty() || footer.group_starts.size() > 1) return in.Refuse();
      SchemaParser schema(footer.columns);
      in.List([&] { schema.ReadElement(in); });
      for (ParquetColumn& column : footer.columns) {
        for (ParquetLeaf& leaf : column.leaves) leaves.push_back(&leaf);
      }
    }
    if (field == 4) in.List([&] { ReadRowGroup(in, leaves, footer); });
    if (field != 5) return;
    in.List([&] {
      std::string key;
      in.Struct([&](int part) {
        if (part == 1) key = in.Text();
        if (part == 2 && key == "huggingface") footer.hugging_face = in.Text();
      });
    });
  });
}

}  // namespace

const ParquetLeaf* ParquetColumn::Member(std::string_view member) const {
  const auto found = std::ranges::find_if(leaves, [&](const ParquetLeaf& leaf) {
    return leaf.depth == 2 && !leaf.is_repeated && leaf.name == member;
  });
  return found == leaves.end() ? nullptr : &*found;
}

const ParquetLeaf* ParquetColumn::Bytes() const {
  const bool is_leaf = leaves.size() == 1 && leaves[0].depth == 1 && !leaves[0].is_repeated;
  const ParquetLeaf* const leaf = is_leaf ? leaves.data() : Member("bytes");
  return leaf != nullptr && leaf->is_binary ? leaf : nullptr;
}

int64_t ParquetFooter::bytes() const {
  size_t total = sizeof(*this) + hugging_face.size();
  for (const ParquetColumn& column : columns)
    total += column.leaves.size() * (group_starts.size() + 1) * sizeof(ParquetChunk);
  return static_cast<int64_t>(total);
}

absl::StatusOr<ParquetFooter> ParquetFooter::Read(const ByteSource& file) {
  // The file ends with the footer's length and a signature.
  std::array<char, 8> tail = {};
  const int64_t end = file.size() - std::ssize(tail);
  if (end > 0)
    FF_RETURN_IF_ERROR(file.ReadAt(end, std::as_writable_bytes(std::span(tail))).status());
  uint32_t length = 0;
  std::memcpy(&length, tail.data(), sizeof(length));
  if (std::string_view(&tail[4], 4) != "PAR1" || length > end)
    return DataLoss("it does not end as a Parquet file does; it may be cut short, or encrypted");
  if (length > limits::kParquetFooterBytes)
    return LimitExceeded("its footer is beyond the limit of ", limits::kParquetFooterBytes,
                         " bytes");
  ThriftReader in(file, end - length, end);
  ParquetFooter footer;
  ReadMetadata(in, footer);
  FF_RETURN_IF_ERROR(in.status());
  if (footer.rows() > limits::kParquetRows)
    return LimitExceeded("its rows are beyond the limit of ", limits::kParquetRows);
  return footer;
}

}  // namespace framefeed::internal
