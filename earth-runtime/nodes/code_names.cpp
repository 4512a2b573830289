#include "code_names.h"

#include "node.h"

#include <link.h>
#include <string_view>

namespace earth::nodes {
namespace {

struct loaded_file {
  uint64_t identity, base, begin, end;
};

uint64_t hash(std::string_view text) { return std::hash<std::string_view>()(text); }

// Its notes hold the linker's build ID. The directory may differ from host to host.
loaded_file describe(const dl_phdr_info &file) {
  const std::string_view path = file.dlpi_name;
  loaded_file found{hash(path.substr(path.rfind('/') + 1)), file.dlpi_addr, UINT64_MAX, 0};
  for (const ElfW(Phdr) & header : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
    const uint64_t begin = file.dlpi_addr + header.p_vaddr;
    if (header.p_type == PT_NOTE) // NOLINTNEXTLINE(performance-no-int-to-ptr)
      found.identity += hash({reinterpret_cast<const char *>(begin), header.p_filesz});
    if (header.p_type == PT_LOAD) {
      found.identity += header.p_memsz;
      found.begin = std::min(found.begin, begin);
      found.end = std::max(found.end, begin + header.p_memsz);
    }
  }
  return found;
}

// Other nodes load nothing of the program's later on, so a file that comes later would be of no
// use.
const std::vector<loaded_file> &files = *[] {
  auto *all = new std::vector<loaded_file>;
  dl_iterate_phdr(
      [](dl_phdr_info *file, size_t, void *to) {
        static_cast<std::vector<loaded_file> *>(to)->push_back(describe(*file));
        return 0;
      },
      all);
  return all;
}();

} // namespace

std::optional<code_name> name_of(const void *address) {
  const auto value = reinterpret_cast<uint64_t>(address);
  for (const loaded_file &file : files)
    if (file.begin <= value && value < file.end)
      return code_name{file.identity, value - file.base};
  return std::nullopt;
}

void *address_of(code_name name) {
  for (const loaded_file &file : files)
    if (file.identity == name.file)
      return reinterpret_cast<void *>(file.base + name.offset); // NOLINT(performance-no-int-to-ptr)
  fail("the nodes do not all run the same build of the program and its libraries");
}

} // namespace earth::nodes
