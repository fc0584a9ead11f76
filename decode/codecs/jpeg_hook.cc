#include "framefeed/decode/codecs/jpeg_hook.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <string>

#include "absl/strings/str_cat.h"

namespace framefeed::internal {
namespace {

// The start of libjpeg's entropy decoder, which its installed headers only name.
struct EntropyDecoder {
  void (*start_pass)(j_decompress_ptr);
  boolean (*decode_mcu)(j_decompress_ptr, JBLOCKROW*);
};

constexpr int kUnits = 3;

// A grey JPEG of three blocks in a row, all darker than the middle level.
std::string TrialPicture() {
  using namespace std::string_view_literals;
  const std::string steps = absl::StrCat("\xFF\xDB\0\x43\0"sv, std::string(64, '\x40'));
  const std::string_view frame = "\xFF\xC0\0\x0B\x08\0\x08\0\x18\x01\x01\x11\0"sv;
  // Each table has one code: for a difference of one bit, and for the end of a block.
  const std::string one_code = absl::StrCat("\x01", std::string(15, '\0'));
  const std::string tables =
      absl::StrCat("\xFF\xC4\0\x26\0"sv, one_code, "\x01\x10", one_code, "\0"sv);
  const std::string_view scan = "\xFF\xDA\0\x08\x01\x01\0\0\x3F\0\0\x7F"sv;
  return absl::StrCat("\xFF\xD8", steps, frame, tables, scan, "\xFF\xD9");
}

bool IsInLibjpeg(const void* address) {
  Dl_info own = {};
  Dl_info library = {};
  // A message of libjpeg's is surely in it, where the address of a function may be that of a stub.
  jpeg_error_mgr errors;
  return dladdr(address, &own) != 0 &&
         dladdr(jpeg_std_error(&errors)->jpeg_message_table[0], &library) != 0 &&
         own.dli_fbase == library.dli_fbase;
}

class Trial {
 public:
  ~Trial() { jpeg_destroy_decompress(&jpeg_); }

  // Puts in a reader that gives no coefficients, and sees whether each block then comes out flat.
  bool Run() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::longjmp(static_cast<Trial*>(jpeg->client_data)->exit_, 1);
    };
    errors_.emit_message = [](j_common_ptr, int) {};
    if (setjmp(exit_) != 0) return false;
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(file_.data()), file_.size());
    jpeg_read_header(&jpeg_, TRUE);
    jpeg_start_decompress(&jpeg_);
    const auto& decoder = *reinterpret_cast<const EntropyDecoder*>(jpeg_.entropy);
    if (!IsInLibjpeg(reinterpret_cast<const void*>(decoder.start_pass)) ||
        !IsInLibjpeg(reinterpret_cast<const void*>(decoder.decode_mcu)))
      return false;
    // It touches no argument, in case it stands in for another function.
    static thread_local int calls;
    calls = 0;
    ReplaceUnitReader(jpeg_, [](j_decompress_ptr, JBLOCKROW*) -> boolean { return ++calls > 0; });
    JSAMPROW rows[] = {row_.data()};
    jpeg_read_scanlines(&jpeg_, rows, 1);
    return calls == kUnits && std::ranges::count(row_, CENTERJSAMPLE) == std::ssize(row_);
  }

 private:
  std::string file_ = TrialPicture();
  jpeg_decompress_struct jpeg_ = {};
  jpeg_error_mgr errors_ = {};
  std::jmp_buf exit_;
  std::array<JSAMPLE, size_t{8} * kUnits> row_ = {};
};

}  // namespace

bool MayReplaceUnitReader() {
  constexpr bool kBuiltForIt = LIBJPEG_TURBO_VERSION_NUMBER / 1000 == 3002;
  // A static with an initialiser would take a lock, which a forked child could find taken.
  enum Verdict { kUnknown, kNo, kYes };
  static std::atomic<Verdict> verdict = kUnknown;
  if (verdict == kUnknown) verdict = kBuiltForIt && Trial().Run() ? kYes : kNo;
  return verdict == kYes;
}

void ReplaceUnitReader(jpeg_decompress_struct& jpeg,
                       boolean (*read_unit)(j_decompress_ptr, JBLOCKROW*)) {
  reinterpret_cast<EntropyDecoder*>(jpeg.entropy)->decode_mcu = read_unit;
}

}  // namespace framefeed::internal
