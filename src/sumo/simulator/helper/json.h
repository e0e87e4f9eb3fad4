// The little JSON that replies need.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdio>
#include <string>
#include <string_view>

namespace json {

// A string to be quoted. Any other is written as it is.
struct Text {
  std::string_view value;
};

// A number with so many decimals, rounded as printf rounds it.
struct Fixed {
  double value;
  int decimals;
};

class Writer {
 public:
  std::string written;

  template <typename... Parts>
  void add(const Parts&... parts) {
    (write(parts), ...);
  }

  // Starts an item of the list that is open.
  template <typename... Parts>
  void item(const Parts&... parts) {
    if (written.back() != '[') written += ',';
    add(parts...);
  }

 private:
  void write(const char* syntax) { written += syntax; }
  void write(bool value) { written += value ? "true" : "false"; }
  void write(int value) { write(static_cast<long long>(value)); }
  void write(long value) { write(static_cast<long long>(value)); }

  void write(long long value) {
    char digits[24];
    written.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
  }

  // 17 digits read back as the same double.
  void write(double value) {
    if (value == 0) written += '0';
    else print("%.*g", 17, value);
  }

  // printf is slow, and only needed to tell on which side of a half a number lies.
  void write(Fixed number) {
    const double scaled = number.value * std::pow(10, number.decimals);
    const bool isPlain = scaled >= 0 && scaled < 1e9 && std::abs(scaled - std::round(scaled)) < 0.499;
    if (isPlain) add(std::llround(scaled), "e-", number.decimals);
    else print("%.*f", number.decimals, number.value);
  }

  void write(Text text) {
    written += '"';
    for (const unsigned char character : text.value) {
      if (character < 0x20 || character == '"' || character == '\\') print("\\u%04x", character);
      else written += character;
    }
    written += '"';
  }

  template <typename... Values>
  void print(const char* format, Values... values) {
    char printed[48];
    snprintf(printed, sizeof printed, format, values...);
    written += printed;
  }
};

}  // namespace json
