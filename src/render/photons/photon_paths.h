// Where a lattice's photons went, and how far apart neighbours lie there.
#pragma once

#include "core/progress.h"
#include "render/photons/lattice.h"

namespace fieldbake {

/// A photon at one point of a flight, which runs from one surface to the next.
struct Waypoint {
  Float3 position;   ///< from the lattice's centre
  Float3 direction;  ///< that it flies on in
  Float3 normal;     ///< of the surface that it meets here; zero if none
  Float3 power;
  float fading;  ///< of a trail: the share of the power that is left at the next point
  float share;   ///< as in Photons
  float run;     ///< how far it has come along this flight
  uint32_t cell, history;
  int32_t band;    ///< as in Photons
  int32_t source;  ///< the object that this flight left; -1 for none

  auto flight() const { return std::tie(cell, history, band); }
};

/// What is kept of each flight.
struct Recording {
  enum Kind {
    kLandings,  ///< its end, if that lights a visible surface
    kTrails,    ///< the corners of its way through the fog
    kCrossings  ///< its end, if that lies in the `plane`
  };

  Kind kind = kLandings;
  DetectorPlane plane{};
};

/// Waypoints lie this far from those of their neighbours, across the ray: along the lattice's rows and
/// columns, from one colour to the next, and from one point of the light to the next in either direction.
using Spread = std::array<Vec3, 5>;

/// The area that one cell of the lattice has spread to.
inline double area_of(const Spread& spread) { return length(cross(spread[0], spread[1])); }

/// Half of a footprint's width, in steps to the neighbours. Its kernel then adds up evenly over a lattice.
inline constexpr double kFootprintSteps = 1.76;

/// For a picture, powers are divided by n^2, since camera paths do not count the index. A detector's are
/// true.
class PhotonPaths {
 public:
  /// The lattice must outlive this.
  PhotonPaths(const World& world, const Lattice& lattice, const Recording& recording, Progress progress = {});

  const Lattice& lattice() const { return lattice_; }
  /// In the order of their flights, and along each; in blocks of neighbouring cells.
  size_t blocks() const { return blocks_.size(); }
  std::span<const Waypoint> block(size_t index) const { return blocks_[index].waypoints; }
  size_t size() const;
  /// Whether glass has parted any into their colours.
  bool has_bands() const;

  /// At right angles to `axis`. Only flights of the same history count as neighbours.
  Spread spread_at(const Waypoint& point, Vec3 axis) const;
  /// The irradiance that the photon and its neighbours bring over that area, against the light's own there.
  double brightness_at(const Waypoint& point, double area) const {
    return point.share * square(lattice_.step()) /
           (area * lattice_.falloff_at(lattice_.centre + widen(point.position)) + 1e-60);
  }

 private:
  static constexpr uint32_t kBlockCells = 2048;

  struct Block {
    std::vector<Waypoint> waypoints;
    std::vector<uint32_t> starts;  ///< of each cell's, and then their end
  };

  /// From the point to the flight of that cell and band, if there is one.
  std::optional<Vec3> way_to(const Waypoint& point, Vec3 axis, uint32_t cell, int32_t band) const;

  const Lattice& lattice_;
  std::vector<Block> blocks_;
};

/// A footprint in two coordinates, each of which is a dot product with an offset.
struct Ellipse {
  double cos, sin;      ///< of the angle from the first coordinate's axis to the major one
  double major, minor;  ///< half-axes

  /// Sums of the products of half-axes, which add up as covariances do.
  struct Moments {
    double xx = 0, xy = 0, yy = 0;

    void add(double x, double y, double weight) {
      xx += x * x * weight;
      xy += x * y * weight;
      yy += y * y * weight;
    }
    /// Neither half-axis is under `least`.
    Ellipse ellipse(double least) const;
  };

  static Ellipse of(const Spread& spread, Vec3 first, Vec3 second, double least);
};

}  // namespace fieldbake
