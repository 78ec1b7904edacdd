// The fog along a vector of paths: how much there is, where, and how much light it takes away.

/// A straight part of the paths. Lanes whose path has no such part have no length in it.
struct Leg {
  TwoFloat3 origin;
  Floats3 direction;
  Floats start, length;  ///< `start` is along the whole path
  Floats room;           ///< how far along it a point may lie without touching the surface at its end
};

/// A point of each path, and what the fog does there.
struct Spots {
  TwoFloat3 position;
  Floats3 view;       ///< the way that the path runs
  Floats distance;    ///< along the whole path
  Floats scattering;  ///< the largest channel of albedo x extinction x transmittance, a metre
  Colors tint;        ///< each channel over the largest
};

/// For one thread; its storage is used again for each vector.
class Profile {
 public:
  /// What reaches the eye from one volume's emission.
  struct Glow {
    int32_t volume;
    Colors radiance;
  };

  explicit Profile(const Medium& medium) : medium_(medium) {}

  /// Paths that are seen in a rough surface are blurred, and take long steps through volumes.
  void begin(const Jitter& jitter, const Where& is_blurred);
  void add(const Leg& leg, const Where& lanes);

  HWY_INLINE Floats transmittance() const { return transmittance_; }
  /// The share of even light from all around that the fog scatters toward the eye.
  HWY_INLINE Colors scattered() const { return scattered_; }
  /// The emission along the first leg, volume by volume, and along all others.
  std::span<const Glow> first_glows() const { return first_glows_; }
  HWY_INLINE Colors later_glow() const { return later_glow_; }

  std::span<const Leg> legs() const { return legs_; }
  HWY_INLINE Where has_volumes() const { return has_volumes_; }
  /// How far the first leg goes before it meets any volume.
  HWY_INLINE Floats plain_length() const { return plain_length_; }
  /// From the first fog that scatters to the last.
  HWY_INLINE Spans<float> extent() const { return extent_; }

  /// The integral of Spots::scattering: the share of the view that is lit fog.
  HWY_INLINE Floats weight() const { return weight_; }
  /// Where that integral reaches `weight`, for lanes that have some.
  void find_by_weight(const Floats& weight, const Where& lanes, Spots& spots) const;
  void find_by_distance(const Floats& distance, const Where& lanes, Spots& spots) const;

 private:
  /// A part of a leg with one albedo, and the extinction sigma x exp(-slope x distance).
  struct Piece {
    Floats start,
        weight_before;  ///< along the whole path; both are kEndless in lanes that it has no weight in
    Floats length, sigma, slope;
    Floats transmittance;  ///< up to its start
    Floats opacity;        ///< its own
    Colors albedo;
    size_t leg;
  };

  /// A volume that the current leg meets.
  struct Met {
    Crossing crossing;
    Floats steps_a_metre;
    Where is_inside;  ///< all through the current stretch
    Colors emission;  ///< times the density, in the current step
    Colors glow;
  };

  void add_height_fog(const HeightFogLine& height_fog, Floats from, Floats to, Where lanes);
  /// Returns where the stretch ends, which is where any volume starts or ends.
  Floats add_volumes(const HeightFogLine& height_fog, Floats from, Floats end, Where lanes);
  void march(const HeightFogLine& height_fog, Floats from, Floats to, Floats steps, Where lanes);
  /// Returns the share of the view that it takes up. The piece comes with its place in the leg, and its
  /// medium.
  Floats add_piece(Piece piece, Floats depth, Where lanes);
  /// The last piece in each lane whose `key` is at most `value`, and its leg.
  Where find_piece(Floats Piece::*key, Floats value, Where lanes, Piece& piece, Leg& leg) const;

  const Medium& medium_;
  Stepping stepping_;
  Buffer<Leg> legs_;
  Buffer<Piece> pieces_;
  Buffer<Met> met_;
  std::vector<Met*> inside_;
  Buffer<Glow> first_glows_;
  Floats transmittance_, weight_, plain_length_;
  Spans<float> extent_;
  Colors scattered_, later_glow_;
  Where has_volumes_;
};
