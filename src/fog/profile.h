// The fog along one ray's path: how much there is, where, and how much light it takes away.
#pragma once

#include "core/path.h"
#include "fog/fog.h"

namespace fieldbake {

/// A straight part of the path.
struct Leg {
  Ray ray;
  double start, length;  ///< `start` is along the whole path
};

/// A part of a leg with one albedo, and an extinction that `haze` gives in closed form.
struct Piece {
  uint32_t leg;
  double start, length;  ///< `start` is along the whole path
  Haze haze;
  Vec3 albedo;
  double transmittance;  ///< up to its start
  double opacity;        ///< its own
  double weight_before;  ///< see Profile::weight
  bool in_volume;

  double weight() const { return transmittance * opacity * largest(albedo); }
};

/// A point of the path, and what the fog does there.
struct Spot {
  Ray view;
  double distance;
  double scattering;  ///< the largest channel of albedo x extinction x transmittance, a metre
  Vec3 tint;          ///< each channel over the largest
};

/// For one thread; its storage is used again for each ray.
class Profile {
 public:
  explicit Profile(const Fog& fog) : fog_(fog) {}

  /// Takes the path up to `reach`. With `jitter`, volumes are sampled that far into each step.
  void follow(const Path& path, double reach, std::optional<double> jitter, bool is_coarse);

  double transmittance() const { return transmittance_; }
  /// The ambient light and the emission that reach the eye.
  Vec3 even_glow() const { return even_glow_; }
  bool has_volumes() const { return has_volumes_; }
  const std::vector<Leg>& legs() const { return legs_; }
  const std::vector<Piece>& pieces() const { return pieces_; }

  /// The integral of Spot::scattering: the share of the view that is lit fog.
  double weight() const { return weight_; }
  /// Where that integral reaches `weight`.
  Spot at_weight(double weight) const;
  Spot at_distance(double distance) const;

 private:
  struct Crossing {
    const Volume* volume;
    Span span;
    Volume::Densities densities;
  };

  void straighten(const Path& path, double reach);
  void add_leg(uint32_t leg);
  void add_haze(uint32_t leg, double first, double last);
  void add_volumes(uint32_t leg, double first, double last);
  void add_piece(Piece piece, double depth, Vec3 emission);
  /// `lost` is the extinction there, times the transmittance within the piece.
  Spot spot_in(const Piece& piece, double into, double lost) const;

  const Fog& fog_;
  std::optional<double> jitter_;
  double step_share_ = 1;
  std::vector<Leg> legs_;
  std::vector<Piece> pieces_;
  std::vector<Crossing> crossings_;
  std::vector<Crossing*> inside_;
  std::vector<double> joints_;
  double transmittance_ = 1, weight_ = 0;
  Vec3 even_glow_;
  bool has_volumes_ = false;
};

}  // namespace fieldbake
