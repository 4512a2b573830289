#include <earth/dataflow/actors.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace earth::dataflow::detail {

struct sample_file::state {
  std::string path;
  std::string target = {}, draft = {}; // Empty unless there is a file to rename.
  std::FILE *stream = nullptr;

  ~state() {
    if (stream != nullptr)
      std::fclose(stream);
    if (!draft.empty())
      std::remove(draft.c_str());
  }

  [[noreturn]] void fail(const char *action) const {
    throw std::system_error(errno, std::generic_category(),
                            std::string("cannot ") + action + " '" + path + "'");
  }
};

sample_file::sample_file(std::unique_ptr<state> opened) : state_(std::move(opened)) {}
sample_file::sample_file(sample_file &&) noexcept = default;
sample_file::~sample_file() = default;

sample_file sample_file::to_read(const std::string &path) {
  auto file = std::make_unique<state>(path);
  file->stream = std::fopen(path.c_str(), "rbe");
  if (file->stream == nullptr)
    file->fail("read");
  return sample_file(std::move(file));
}

sample_file sample_file::to_write(const std::string &path) {
  static std::atomic<unsigned> drafts = 0;
  auto file = std::make_unique<state>(path);
  if (path.empty() || (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))) {
    file->stream = std::fopen(path.c_str(), "wbe");
  } else {
    file->target = std::filesystem::weakly_canonical(path);
    const std::string draft =
        file->target + "." + std::to_string(getpid()) + "-" + std::to_string(drafts++) + ".tmp";
    file->stream = std::fopen(draft.c_str(), "wbex");
    if (file->stream != nullptr)
      file->draft = draft;
  }
  if (file->stream == nullptr)
    file->fail("write");
  return sample_file(std::move(file));
}

size_t sample_file::read(void *samples, size_t sample_size, size_t count) {
  const size_t bytes = std::fread(samples, 1, sample_size * count, state_->stream);
  if (std::ferror(state_->stream) != 0)
    state_->fail("read");
  if (bytes % sample_size != 0)
    throw std::runtime_error("'" + state_->path + "' ends within a sample of " +
                             std::to_string(sample_size) + " bytes");
  return bytes / sample_size;
}

void sample_file::write(const void *bytes, size_t size) {
  if (std::fwrite(bytes, 1, size, state_->stream) != size)
    state_->fail("write");
}

void sample_file::commit() {
  if (std::fclose(std::exchange(state_->stream, nullptr)) != 0 ||
      (!state_->draft.empty() && std::rename(state_->draft.c_str(), state_->target.c_str()) != 0))
    state_->fail("write");
  state_->draft.clear();
}

} // namespace earth::dataflow::detail
