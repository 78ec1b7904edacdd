// A vector of photons at the start of a flight, and those that wait for theirs.

struct Photons {
  TwoFloat3 origin;
  Floats3 direction;
  Colors power;
  Ints cell;          ///< of its lattice
  Bits history = 0U;  ///< a hash of the objects that it has met, and of what it did there
  Primitives from{};
  Floats band = 0.0F;                    ///< from 1, once glass has parted it from the other colours
  Floats wavelength = 0.0F;              ///< in micrometres; 0 for white light
  Floats share = 1.0F;                   ///< what reflection and refraction have left of it
  Floats log_index = 0.0F;               ///< ln n, less that at the eye
  Floats glasses = 0.0F;                 ///< how many it has gone into, and is still in
  Floats bounces = 0.0F, passes = 0.0F;  ///< at glass and mirrors, and through what casts no shadow
  Floats run = 0.0F;                     ///< how far it has come straight
  Floats lights = 1.0F;                  ///< 0 if shadow rays light the first surface that it meets
  Floats goes_on = 1.0F;                 ///< 0 if it ends there
};

/// A photon passes no more surfaces than this that cast no shadow.
inline constexpr int kMostPasses = 64;

enum class Event : int32_t { kPassed = 1, kReflected, kRefracted };

HWY_INLINE Bits history_after(Bits history, Ints object, Event event) {
  return hash(history + hash(bit_cast<uint32_t>(object * 4 + int32_t(event))));
}

/// Stored by component. The last in are the first out, which keeps it short.
class PhotonStack {
 public:
  int size() const { return size_; }

  HWY_NOINLINE void push(const Photons& photons, const Where& lanes) {
    if (none(lanes)) return;
    if (size_t(size_) + Floats::kCount > rows_.front().size()) {
      for (Buffer<float>& row : rows_) row.resize(2 * size_t(size_) + kWave, 0.0F);
    }
    const Packer packer(lanes);
    for (size_t i = 0; i < rows_.size(); ++i)
      packer.store(Floats::load(reinterpret_cast<const float*>(&photons) + i * Floats::kCount),
                   &rows_[i][size_]);
    size_ += count_of(lanes);
  }

  /// Fills vectors from the start of `wave`, and returns how many photons it took.
  HWY_INLINE int pop(std::span<Photons> wave) {
    const int count = std::min(size_, int(wave.size()) * Floats::kCount);
    size_ -= count;
    for (int first = 0; first < count; first += Floats::kCount) {
      auto* components = reinterpret_cast<float*>(&wave[first / Floats::kCount]);
      for (size_t i = 0; i < rows_.size(); ++i)
        std::memcpy(components + i * Floats::kCount, &rows_[i][size_ + first],
                    std::min(count - first, Floats::kCount) * sizeof(float));
    }
    return count;
  }

 private:
  std::array<Buffer<float>, sizeof(Photons) / sizeof(Floats)> rows_;
  int size_ = 0;
};
