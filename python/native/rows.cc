#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/table/arrow/arrow_rows.h"
#include "framefeed/table/arrow/parquet_rows.h"
#include "framefeed/table/listing/typed_rows.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using internal::CellKind;

// Whoever made one of Arrow's structs may need the GIL to release it.
template <typename Struct>
std::shared_ptr<Struct> MakeReleased() {
  return std::shared_ptr<Struct>(new Struct{}, [](Struct* made) {
    if (made->release != nullptr)
      WithPython(absl::StatusCode::kInternal, [&] { made->release(made); }).IgnoreError();
    delete made;
  });
}

// Takes all batches of an object that has __arrow_c_stream__. They share its memory.
internal::ArrowTable ReadStream(nb::handle exporter) {
  const nb::object capsule = Call(exporter.attr("__arrow_c_stream__"), nb::make_tuple());
  auto* const stream =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw nb::python_error();
  const auto check = [&](int error) {
    if (error == 0) return;
    const char* const message = stream->get_last_error(stream);
    throw std::runtime_error(message == nullptr ? "its Arrow stream failed" : message);
  };
  const auto schema = MakeReleased<ArrowSchema>();
  check(stream->get_schema(stream, schema.get()));
  internal::ArrowTable table = {schema};
  while (true) {
    const auto batch = MakeReleased<ArrowArray>();
    check(stream->get_next(stream, batch.get()));
    if (batch->release == nullptr) return table;
    table.batches.push_back(batch);
  }
}

// Lets pyarrow read a native source, and keeps the reason if that fails.
struct LentSource {
  nb::bytes Read(int64_t offset, int64_t count) {
    if (file == nullptr || offset < 0 || count < 0)
      throw nb::value_error("it cannot be read there");
    std::string bytes(std::clamp<int64_t>(file->size() - offset, 0, count), '\0');
    absl::StatusOr<int64_t> read;
    RunUnlocked([&] { read = file->ReadAt(offset, std::as_writable_bytes(std::span(bytes))); });
    failure.Update(read.status());
    return nb::bytes(bytes.data(), Check(read));
  }

  const ByteSource* file = nullptr;
  absl::Status failure;
};

absl::Status ReadParquet(const ByteSource& file, const std::vector<std::string>& columns,
                         const std::function<absl::Status(const internal::ArrowTable&)>& visit) {
  const auto source = std::make_shared<LentSource>(&file);
  // A traceback may keep the function that reads.
  const absl::Cleanup take_back = [&] { source->file = nullptr; };
  std::shared_ptr<void> batches;
  while (true) {
    std::optional<internal::ArrowTable> piece;
    const absl::Status status = WithPython(absl::StatusCode::kInvalidArgument, [&] {
      if (!batches) {
        const nb::object read = nb::cpp_function(
            [source](int64_t offset, int64_t count) { return source->Read(offset, count); });
        batches = Hold(Call(nb::module_::import_("framefeed._rows").attr("parquet_batches"),
                            nb::make_tuple(read, file.size(), columns)));
      }
      const nb::object batch =
          Call(nb::builtins()["next"], nb::make_tuple(Held(batches), nb::none()));
      if (!batch.is_none()) piece = ReadStream(batch);
    });
    FF_RETURN_IF_ERROR(source->failure);
    if (!status.ok() || !piece) return status;
    FF_RETURN_IF_ERROR(visit(*piece));
  }
}

// Over a framefeed._rows.Rows of Python values, which gives some thousand rows at a time, by
// column.
class PythonRows final : public internal::TypedRows {
 public:
  // Requires the GIL.
  explicit PythonRows(std::shared_ptr<void> object) : object_(std::move(object)) {
    names = nb::cast<std::vector<std::string>>(Call(Held(object_).attr("names"), nb::make_tuple()));
  }

  absl::Status ForEach(const Visit& visit) override {
    std::shared_ptr<void> pieces;
    std::vector<std::vector<std::string>> rows;
    int64_t number = 0;
    do {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kInvalidArgument, [&] {
        if (!pieces) pieces = Hold(Call(Held(object_).attr("pieces"), nb::make_tuple()));
        ReadPiece(Call(nb::builtins()["next"], nb::make_tuple(Held(pieces), nb::list())), rows);
      }));
      for (std::vector<std::string>& cells : rows) FF_RETURN_IF_ERROR(visit(cells, ++number));
    } while (!rows.empty());
    return absl::OkStatus();
  }

 private:
  void ReadPiece(const nb::object& columns, std::vector<std::vector<std::string>>& rows) {
    const size_t width = nb::len(columns);
    kinds.resize(std::max(kinds.size(), width));
    rows.resize(width == 0 ? 0 : nb::len(nb::object(columns[0])));
    for (std::vector<std::string>& cells : rows) cells.resize(width);
    for (size_t column = 0; column < width; ++column) {
      const nb::object values = columns[column];
      for (size_t row = 0; const nb::handle value : values)
        kinds[column] = std::max(kinds[column], ReadCell(value, rows.at(row++)[column]));
    }
  }

  CellKind ReadCell(nb::handle value, std::string& cell) const {
    if (PyUnicode_Check(value.ptr())) {
      const auto utf8 =
          nb::steal<nb::bytes>(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogateescape"));
      if (!utf8.is_valid()) throw nb::python_error();
      cell.assign(utf8.c_str(), utf8.size());
      return CellKind::kText;
    }
    if (int64_t whole = 0; PyLong_CheckExact(value.ptr()) && nb::try_cast(value, whole)) {
      cell = absl::StrCat(whole);
      return CellKind::kWhole;
    }
    const bool is_real = PyFloat_CheckExact(value.ptr());
    if (value.is_none() || (is_real && std::isnan(nb::cast<double>(value)))) {
      cell.clear();
      return CellKind::kBlank;
    }
    if (!is_real) return ReadCell(Call(Held(object_).attr("plain"), nb::make_tuple(value)), cell);
    cell = nb::repr(value).c_str();
    return CellKind::kReal;
  }

  std::shared_ptr<void> object_;
};

absl::StatusOr<std::unique_ptr<internal::TypedRows>> OpenRows(const std::string& list,
                                                              const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const std::shared_ptr<void> object, BorrowFromConfig(list));
  std::unique_ptr<internal::TypedRows> values;
  internal::ArrowTable table;
  std::optional<std::vector<int64_t>> order;
  FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kInvalidArgument, [&] {
    const nb::object exporter = Call(Held(object).attr("arrow"), nb::make_tuple());
    if (exporter.is_none()) {
      values = std::make_unique<PythonRows>(object);
      return;
    }
    table = ReadStream(exporter);
    const nb::object numbers = Call(Held(object).attr("order"), nb::make_tuple());
    if (numbers.is_none()) return;
    order.emplace();
    for (const nb::handle number : numbers) order->push_back(nb::cast<int64_t>(number));
  }));
  if (values) return values;
  return internal::OpenArrowRows(list, std::move(table), std::move(order), resources);
}

}  // namespace

void BindRows() {
  internal::host_rows = OpenRows;
  internal::host_parquet_reader = ReadParquet;
}

}  // namespace framefeed::python
