// The smoke along a vector of paths, summed into one moving point each.

struct SmokeSum {
  Floats opacity = 0.0F;
  Floats3 offset = Floats3::zero();  ///< from the path's start
  Floats3 way = Floats3::zero();     ///< that it moves by the next frame
};

void sum_smoke(const World& world, std::span<const Leg> legs, const Where& lanes, SmokeSum& smoke);
