// A layer's links, applied to a vector of neighbouring cells at once.

/// A flat copy of what the kernels read of a layer, which the compiler may keep in registers.
template <class T>
class Stencil {
 public:
  HWY_INLINE explicit Stencil(const scalar::Layer& layer)
      : links_(layer.links.data()),
        resistance_(layer.resistance.empty() ? nullptr : layer.resistance.data()),
        neighbours_(layer.lattice.neighbours.data()),
        count_(int(layer.lattice.neighbours.size())),
        decay_(T(layer.decay)) {}

  HWY_INLINE Mask<T> is_free(size_t at) const { return has(load_as<Word>(links_ + at), scalar::kFree); }

  /// The sum over the links of weight x (u - the neighbour's u).
  template <class Stored>
  HWY_INLINE Lanes<T> outflow(const Stored* u, size_t at) const {
    const Lanes<T> own = load_as<T>(u + at);
    return weighted_sum(at, [&](int step) HWY_ATTR { return own - load_as<T>(u + at + step); });
  }

  /// A u.
  template <class Stored>
  HWY_INLINE Lanes<T> apply(const Stored* u, size_t at) const {
    return zero_unless(is_free(at), outflow(u, at) + load_as<T>(u + at) * decay_);
  }

  HWY_INLINE Lanes<T> diagonal(size_t at) const {
    return zero_unless(is_free(at), weighted_sum(at, [](int) HWY_ATTR { return Lanes<T>(1); }) + decay_);
  }

 private:
  using Word = hwy::MakeUnsigned<T>;

  static HWY_INLINE Mask<T> has(Lanes<Word> links, uint32_t bit) {
    return mask_cast<T>(Mask<Word>{hn::TestBit(links.raw, Lanes<Word>(bit).raw)});
  }

  /// Over neighbours that share one weight.
  template <int kFirst, int kEnd, class Term>
  HWY_INLINE Lanes<T> ring(Lanes<Word> links, const Term& term) const {
    constexpr Word kAll = (1U << kEnd) - (1U << kFirst);
    Lanes<T> sum = T(0);
    if (none(!equal(links & kAll, kAll))) {
      HWY_UNROLL(12)
      for (int n = kFirst; n < kEnd; ++n) sum += term(neighbours_[n].step);
    } else {
      HWY_UNROLL(12)
      for (int n = kFirst; n < kEnd; ++n) sum += zero_unless(has(links, 1U << n), term(neighbours_[n].step));
    }
    return sum * T(neighbours_[kFirst].weight);
  }

  template <class Term>
  HWY_INLINE Lanes<T> weighted_sum(size_t at, const Term& term) const {
    const Lanes<Word> links = load_as<Word>(links_ + at);
    if (!resistance_) {
      if (count_ == 8) return ring<0, 4>(links, term) + ring<4, 8>(links, term);
      return ring<0, 6>(links, term) + ring<6, 18>(links, term) + ring<18, 26>(links, term);
    }
    // Resistances are 1 or more; 0 stands outside the grid, which conducts as the cell itself does.
    const Lanes<T> own = max(load_as<T>(resistance_ + at), T(1));
    Lanes<T> sum = T(0);
    for (int n = 0; n < count_; ++n) {
      const Lanes<T> other = load_as<T>(resistance_ + at + neighbours_[n].step);
      const Lanes<T> weight = T(2 * neighbours_[n].weight) / (own + select(other > T(0), other, own));
      sum += zero_unless(has(links, 1U << n), weight * term(neighbours_[n].step));
    }
    return sum;
  }

  const uint32_t* links_;
  const float* resistance_;
  const scalar::Neighbour* neighbours_;
  int count_;
  T decay_;
};
