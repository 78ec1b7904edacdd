#include "bake/curl/distance_memo.h"

namespace fieldbake {
namespace {

Box cells_in(const GridLayout& layout, const Box& box) {
  const auto cell_at = [&](Vec3 p) { return floor((p - layout.bounds.min) / layout.cell_size()); };
  const Vec3 first = max(cell_at(box.min), {});
  return {first, max(min(cell_at(box.max) + Vec3::all(1), layout.counts()), first)};
}

double count_of(const Box& cells) { return cells.size().x * cells.size().y * cells.size().z; }

}  // namespace

DistanceMemo::DistanceMemo(const GridLayout& layout, const Box& box)
    : corner_(layout.bounds.min),
      cell_(layout.cell_size()),
      cells_(cells_in(layout, box)),
      entries_(size_t(count_of(cells_))),
      answers_(entries_.size()) {}

double DistanceMemo::bytes_for(const GridLayout& layout, const Box& box) {
  return count_of(cells_in(layout, box)) * (sizeof(Entry) + sizeof(Nearest));
}

Nearest DistanceMemo::at(Vec3 p, FunctionRef<Nearest()> find) {
  const Vec3 cell = floor((p - corner_) / cell_), middle = cell + Vec3::all(0.5);
  if (!cells_.contains(middle) || corner_ + middle * cell_ != p) return find();
  const Vec3 offset = cell - cells_.min, size = cells_.size();
  const auto index = size_t((offset.z * size.y + offset.y) * size.x + offset.x);

  std::array<double, 4>& answer = answers_[index];
  if (entries_[index].load(std::memory_order_acquire) == Entry::kReady) {
    return {answer[0], {answer[1], answer[2], answer[3]}};
  }
  const Nearest found = find();
  // Neighbouring blocks share their margins, so two threads may come here.
  if (Entry expected = Entry::kEmpty; entries_[index].compare_exchange_strong(expected, Entry::kClaimed)) {
    answer = {found.distance, found.normal.x, found.normal.y, found.normal.z};
    entries_[index].store(Entry::kReady, std::memory_order_release);
  }
  return found;
}

}  // namespace fieldbake
