// Reads the ID of an interface, for compilers that lack `__declspec(uuid)`. GUID must have been declared.
#pragma once

#include <cstdint>

namespace dxc_adapter {

constexpr uint32_t hex(const char *digits, int count) {
  return count == 0 ? 0 : 16 * hex(digits, count - 1) + (digits[count - 1] & 15) + (digits[count - 1] > '9' ? 9 : 0);
}

constexpr uint8_t byte_at(const char *digits) { return uint8_t(hex(digits, 2)); }

// From the usual spelling, with groups of 8, 4, 4, 4 and 12 digits.
constexpr GUID guid(const char *text) {
  return {hex(text, 8),
          uint16_t(hex(text + 9, 4)),
          uint16_t(hex(text + 14, 4)),
          {byte_at(text + 19), byte_at(text + 21), byte_at(text + 24), byte_at(text + 26), byte_at(text + 28),
           byte_at(text + 30), byte_at(text + 32), byte_at(text + 34)}};
}

} // namespace dxc_adapter
