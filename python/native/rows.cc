#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "framefeed/core/threads/interrupt.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/table/listing/typed_rows.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using internal::CellKind;

// Over a framefeed._rows.Rows, which gives some thousand rows at a time, by column.
class PythonRows final : public internal::TypedRows {
 public:
  static absl::StatusOr<std::unique_ptr<TypedRows>> Open(const std::string& list,
                                                         std::string_view bytes) {
    auto rows = std::make_unique<PythonRows>();
    if (bytes.empty()) {
      FF_ASSIGN_OR_RETURN(rows->object_, BorrowFromConfig(list));
    }
    FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kInvalidArgument, [&] {
      if (!bytes.empty()) {
        const nb::object open = nb::module_::import_("framefeed._rows").attr("parquet_rows");
        rows->object_ = Hold(Call(open, nb::make_tuple(nb::bytes(bytes.data(), bytes.size()))));
      }
      rows->names = nb::cast<std::vector<std::string>>(
          Call(Held(rows->object_).attr("names"), nb::make_tuple()));
    }));
    return rows;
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

}  // namespace

void BindRows() { internal::host_rows = PythonRows::Open; }

}  // namespace framefeed::python
