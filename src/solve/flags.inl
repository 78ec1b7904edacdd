// A domain's flags, for a vector of neighbouring cells at once.

class Flags {
 public:
  HWY_INLINE explicit Flags(const uint16_t* from)
      : bits_(hn::PromoteTo(Ints::Tag(), hn::LoadU(hn::Rebind<uint16_t, Ints::Tag>(), from))) {}

  HWY_INLINE Mask<float> has(uint16_t bit) const {
    return mask_cast<float>(Mask<int32_t>{hn::TestBit(bits_.raw, Ints(bit).raw)});
  }

 private:
  Ints bits_;
};
