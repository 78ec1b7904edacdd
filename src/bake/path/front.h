// The cells on the marching front, nearest first.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace fieldbake::path {

/// A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan 1990) with digits of several bits. It relies on no
/// distance being under the last one taken, and then needs none of a binary heap's unpredictable comparisons.
class Front {
 public:
  struct Entry {
    uint64_t key;  ///< the bits of a double, which order as the double does
    ptrdiff_t cell;

    double distance() const { return std::bit_cast<double>(key); }
  };

  bool empty() const { return size_ == 0; }

  /// `distance` must not be under that of the last entry taken.
  [[gnu::always_inline]] void push(double distance, ptrdiff_t cell) {
    ++size_;
    file({std::bit_cast<uint64_t>(distance), cell});
  }

  Entry pop() {
    --size_;
    if (nearest_.empty()) return open_next_bucket();
    const Entry entry = nearest_.back();
    nearest_.pop_back();
    return entry;
  }

 private:
  static constexpr int kDigitBits = 6, kLevels = 11;

  /// By the highest digit in which it differs from the last key, and by its value there.
  [[gnu::always_inline]] void file(const Entry& entry) {
    if (entry.key == last_) return nearest_.push_back(entry);
    const int level = (63 - std::countl_zero(entry.key ^ last_)) / kDigitBits;
    const uint64_t digit = entry.key >> (level * kDigitBits) & 63;
    buckets_[level][digit].push_back(entry);
    filled_digits_[level] |= uint64_t{1} << digit;
    filled_levels_ |= 1U << level;
  }

  /// Takes its least entry, and files the others anew.
  [[gnu::always_inline]] Entry open_next_bucket() {
    const int level = std::countr_zero(filled_levels_);
    std::vector<Entry>& bucket = buckets_[level][std::countr_zero(filled_digits_[level])];
    filled_digits_[level] &= filled_digits_[level] - 1;
    filled_levels_ &= ~(uint32_t{filled_digits_[level] == 0} << level);
    size_t place = 0;  // found without branches, which could not be predicted
    for (uint64_t i = 1, key = bucket[0].key; i < bucket.size(); ++i) {
      place = bucket[i].key < key ? i : place;
      key = std::min(key, bucket[i].key);
    }
    const Entry least = std::exchange(bucket[place], bucket.back());
    bucket.pop_back();
    last_ = least.key;
    for (const Entry& entry : bucket) file(entry);
    bucket.clear();
    return least;
  }

  std::vector<Entry> nearest_;  ///< those whose key is the last
  std::array<std::array<std::vector<Entry>, 64>, kLevels> buckets_;
  std::array<uint64_t, kLevels> filled_digits_{};
  uint32_t filled_levels_ = 0;
  uint64_t last_ = 0;
  size_t size_ = 0;
};

}  // namespace fieldbake::path
