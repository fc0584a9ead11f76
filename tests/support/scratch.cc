#include "framefeed/tests/support/scratch.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace framefeed::test {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() {
    const char* parent = std::getenv("TEST_TMPDIR");
    std::string pattern =
        (parent ? fs::path(parent) : fs::temp_directory_path()) / "framefeed-XXXXXX";
    path = mkdtemp(pattern.data());
  }
  ~ScratchFolder() { fs::remove_all(path); }

  fs::path path;
};

}  // namespace

std::string ScratchPath(std::string_view name) {
  static const ScratchFolder folder;
  const fs::path path = folder.path / name;
  fs::create_directories(path.parent_path());
  return path;
}

std::string WriteScratch(std::string_view name, std::string_view content) {
  std::string path = ScratchPath(name);
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

std::string Contents(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(content).str();
}

int SettingOr(const char* variable, int usual) {
  const char* value = std::getenv(variable);
  return value ? std::atoi(value) : usual;
}

}  // namespace framefeed::test
