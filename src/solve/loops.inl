// Loops over whole arrays, a vector of lanes at a time and on all cores.

/// Lanes of T from numbers that may be half as wide.
template <class T, class Stored>
HWY_INLINE Lanes<T> load_as(const Stored* from) {
  if constexpr (std::is_same_v<T, Stored>) {
    return Lanes<T>::load(from);
  } else {
    using Tag = typename Lanes<T>::Tag;
    return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<Stored, Tag>(), from));
  }
}

constexpr size_t kChunk = 16384;

/// Calls `body(index)` for each vector of T. Bodies capture by value, so that no store can alias them.
template <class T, class Body>
HWY_INLINE void for_each_vector(size_t begin, size_t end, const Body& body) {
  parallel_for(end - begin, kChunk, [&](size_t first, size_t last) HWY_ATTR {
    const Body local = body;
    for (size_t at = begin + first, stop = begin + last; at < stop; at += Lanes<T>::kCount) local(at);
  });
}

/// The sum of `term(index)`, gathered in kMostLanes running sums however many lanes there are.
template <class Term>
HWY_INLINE double sum_of_vectors(size_t begin, size_t end, const Term& term) {
  return parallel_sum(end - begin, kChunk, [&](size_t first, size_t last) HWY_ATTR {
    constexpr int kParts = kMostLanes / Doubles::kCount;
    const Term local = term;
    Doubles parts[kParts];
    for (Doubles& part : parts) part = 0.0;
    for (size_t at = begin + first, stop = begin + last; at < stop; at += kMostLanes) {
      HWY_UNROLL(2)
      for (int part = 0; part < kParts; ++part) parts[part] += local(at + part * Doubles::kCount);
    }
    double sums[kMostLanes];
    for (int part = 0; part < kParts; ++part) parts[part].store(sums + part * Doubles::kCount);
    return std::accumulate(sums, sums + kMostLanes, 0.0);
  });
}

template <class Other>
double dot_product(const solve::Vector& x, const Other& y) {
  return sum_of_vectors(0, x.size(), [x = x.data(), y = y.data()](size_t at) HWY_ATTR {
    return load_as<double>(x + at) * load_as<double>(y + at);
  });
}
