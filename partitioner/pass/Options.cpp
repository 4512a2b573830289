#include "Options.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace earth {
namespace {

template <typename Type> struct Setting {
  StringRef Name;
  Type Options::*Member;
};

constexpr Setting<bool> Switches[] = {{"-earth-auto", &Options::Automatic},
                                      {"-earth-gpu", &Options::Kernels},
                                      {"-earth-interleave", &Options::Interleaves},
                                      {"-earth-tile", &Options::Tiles},
                                      {"-earth-report", &Options::Report},
                                      {"-earth-remarks", &Options::Remarks},
                                      {"-earth-missed-remarks", &Options::MissedRemarks}};
constexpr Setting<std::string> Texts[] = {{"-earth-dump", &Options::DumpDirectory},
                                          {"-earth-growth", &Options::Growth},
                                          {"-earth-machine", &Options::Machine},
                                          {"-earth-tile-size", &Options::TileSize},
                                          {"-earth-warnings", &Options::Warnings}};

} // namespace

std::string Options::toText() const {
  std::string Text;
  for (const auto &[Name, Member] : Switches)
    Text += (Name + "=" + toStringRef(this->*Member) + "\n").str();
  for (const auto &[Name, Member] : Texts)
    Text += (Name + "=" + this->*Member + "\n").str();
  return Text;
}

void Options::read(StringRef Text) {
  for (const StringRef Line : split(Text, '\n')) {
    const auto [Given, Value] = Line.split('=');
    for (const auto &[Name, Member] : Switches)
      if (Name == Given)
        this->*Member = Value == "true";
    for (const auto &[Name, Member] : Texts)
      if (Name == Given)
        this->*Member = Value.str();
  }
}

} // namespace earth
