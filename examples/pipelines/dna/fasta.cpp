// Reads FASTA a byte at a time, since a line may be a whole chromosome.
#include "fasta.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace dna {
namespace {

constexpr uint8_t not_a_base = 5;

constexpr std::array<uint8_t, 256> base_of_letter = [] {
  std::array<uint8_t, 256> bases{};
  bases.fill(not_a_base);
  const auto set = [&](std::string_view letters, uint8_t base) {
    for (const unsigned char letter : letters)
      bases[letter] = bases[letter - 'A' + 'a'] = base;
  };
  set("A", 0);
  set("C", 1);
  set("G", 2);
  set("TU", 3);
  set("NRYKMSWBDHVX", unknown_base);
  return bases;
}();

class reader {
public:
  reader(std::FILE *file, const std::string &path, uint32_t most_bases)
      : file_(file), path_(path), most_bases_(most_bases) {}

  sequences read() && {
    for (advance(); next_ != EOF; end_line()) {
      skip_byte_order_mark();
      skip_blanks();
      if (next_ == '>')
        read_name();
      else if (next_ != ';')
        read_bases();
    }
    if (std::ferror(file_) != 0)
      throw std::invalid_argument(path_ + ": " + std::strerror(errno));
    result_.finish();
    return std::move(result_);
  }

private:
  [[noreturn]] void refuse(const std::string &cause) const {
    throw std::invalid_argument(path_ + ":" + std::to_string(line_) + ": " + cause);
  }

  [[noreturn]] void refuse_byte(int byte) const {
    if (line_ == 1 && byte == 0x1f)
      refuse("the file looks compressed; unpack it with gunzip");
    if (byte == 0 || byte >= 0xfe)
      refuse("the file is binary or UTF-16; save it as ASCII or UTF-8");
    if (result_.records.empty())
      refuse("expected a line that starts with '>' and a record's name");
    if (byte == '>')
      refuse("'>' must start a line");
    refuse((byte > ' ' && byte <= '~' ? std::string{'\'', static_cast<char>(byte), '\''}
                                      : "the byte " + std::to_string(byte)) +
           " is not a nucleotide code");
  }

  [[noreturn]] void refuse_size() const {
    refuse("the file has more than the limit of " + std::to_string(most_bases_) +
           " bases, counting " + std::to_string(record_gap) + " between records; split it");
  }

  void advance() { next_ = getc_unlocked(file_); }
  [[nodiscard]] bool is_at_blank() const { return next_ == ' ' || next_ == '\t'; }
  [[nodiscard]] bool is_at_line_end() const {
    return next_ == '\n' || next_ == '\r' || next_ == EOF;
  }

  void skip_blanks() {
    while (is_at_blank())
      advance();
  }

  // On any line, since FASTA files are often joined with cat.
  void skip_byte_order_mark() {
    if (next_ != 0xef)
      return;
    for (const int byte : {0xef, 0xbb, 0xbf}) {
      if (next_ != byte)
        refuse_byte(0xef);
      advance();
    }
  }

  void end_line() {
    while (!is_at_line_end())
      advance();
    if (next_ == '\r')
      advance();
    if (next_ == '\n')
      advance();
    ++line_;
  }

  void check_size() const {
    if (result_.size() - front_margin * bases_in_byte > most_bases_)
      refuse_size();
  }

  void read_name() {
    advance();
    skip_blanks();
    std::string name;
    for (; !is_at_blank() && !is_at_line_end(); advance()) {
      if (next_ == 0)
        refuse_byte(next_);
      if (name.size() == most_name_bytes)
        refuse("a record's name may have at most " + std::to_string(most_name_bytes) + " bytes");
      name += static_cast<char>(next_);
    }
    if (name.empty())
      refuse("the record has no name after '>'");
    result_.start_record(std::move(name));
    check_size();
  }

  void read_bases() {
    for (; !is_at_line_end(); advance()) {
      const uint8_t base = base_of_letter[next_];
      if (base != not_a_base && !result_.records.empty()) {
        result_.append(base);
        check_size();
      } else if (!is_at_blank()) {
        refuse_byte(next_);
      }
    }
  }

  std::FILE *file_;
  const std::string &path_;
  uint32_t most_bases_;
  int next_ = EOF;
  uint64_t line_ = 1;
  sequences result_;
};

} // namespace

sequences read_fasta(std::FILE *file, const std::string &path, uint32_t most_bases) {
  return reader(file, path, most_bases).read();
}

sequences read_fasta(const std::string &path, uint32_t most_bases) {
  if (path == "-")
    return read_fasta(stdin, "standard input", most_bases);
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.c_str(), "rb"),
                                                              std::fclose);
  if (file == nullptr)
    throw std::invalid_argument(path + ": " + std::strerror(errno));
  return read_fasta(file.get(), path, most_bases);
}

} // namespace dna
