// Rays against a mesh's triangles, in the coordinates of its tree.

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). Neighbours compute a shared edge
/// from the same numbers, and zero counts as inside, so no ray slips between them. Every vector here has its
/// axes turned, so that z is the one along which the ray runs fastest.
template <class Vector>
struct ShearedRays {
  using Number = decltype(Vector::x);

  Vector origin, inverse;
  Number shear_x, shear_y;

  struct Crossing {
    Number distance, u, v;
  };

  /// Returns the lanes in which the ray's line crosses the triangle, and fills in `crossing` if there are
  /// any.
  template <class Lanes>
  HWY_INLINE Lanes cross(const Vector& first, const Vector& second, const Vector& third, Lanes lanes,
                         Crossing& crossing) const {
    const Vector a = first - origin, b = second - origin, c = third - origin;
    const Number ax = a.x - shear_x * a.z, ay = a.y - shear_y * a.z, bx = b.x - shear_x * b.z,
                 by = b.y - shear_y * b.z, cx = c.x - shear_x * c.z, cy = c.y - shear_y * c.z;
    const Vector edges{cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax};
    lanes = lanes & ((smallest(edges) >= 0) | (largest(edges) <= 0));
    if (none(lanes)) return lanes;

    const Number area = edges.x + edges.y + edges.z;
    const Vector weights = edges * (1.0F / area);
    const Number distance = dot(weights, {a.z, b.z, c.z}) * inverse.z;
    // Held within the triangle's own box, a hit never comes before a box of the tree that holds it. That
    // also makes it exact on a level floor, however large.
    const Vector to_low = min(a, min(b, c)) * inverse, to_high = max(a, max(b, c)) * inverse;
    const Number entry = largest(min(to_low, to_high)), exit = smallest(max(to_low, to_high));
    crossing = {select(entry <= exit, clamp(distance, entry, exit), distance), weights.y, weights.z};
    return lanes & (abs(area) > 1e-37F);
  }
};

/// Finds each ray's nearest triangle, with ties going to the lower one; or, if `stops_at_any`, just any.
class TriangleSearch {
 public:
  HWY_INLINE TriangleSearch(const TriangleTree& tree, const Floats3& origin, const Floats3& direction,
                            Floats limit, Ints passed_over, bool stops_at_any)
      : reach(limit), leaves_(tree.leaves()), passed_over_(passed_over), stops_at_any_(stops_at_any) {
    const Floats3 speed = abs(direction);
    along_x_ = (speed.x >= speed.y) & (speed.x >= speed.z);
    along_y_ = (speed.y >= speed.z) & !along_x_;
    x_bits_ = to_bits(along_x_);
    y_bits_ = to_bits(along_y_);
    const Floats3 heading = turned_axes(direction), inverse = finite_inverse(heading);
    rays_ = {turned_axes(origin), inverse, heading.x * inverse.z, heading.y * inverse.z};
  }

  /// Takes only what comes after that hit, by distance and then by number.
  HWY_INLINE void resume_after(Floats distance, Ints last_triangle) {
    last_distance_ = distance;
    last_triangle_ = last_triangle;
    resumes_ = true;
  }

  HWY_INLINE Hits hits(int32_t object) const {
    return {select(below(-1, triangle.lanes()), reach.lanes(), kEndless),
            {object, triangle.lanes()},
            u.lanes(),
            v.lanes()};
  }

  HWY_INLINE void visit(int32_t index, Where lanes) {
    const TriangleLeaf& leaf = leaves_[index];
    const uint32_t bits = to_bits(lanes);
    if (std::popcount(bits) * kTreeWidth <= leaf.count * eight::Floats::kCount / 4)
      return for_each_lane(lanes, [&](int lane) HWY_ATTR { visit_alone(index, lane); });
    const int z = main_axis(std::countr_zero(bits));
    if ((x_bits_ & bits) == (z == 0 ? bits : 0) && (y_bits_ & bits) == (z == 1 ? bits : 0)) {
      const int x = (z + 1) % 3, y = (z + 2) % 3;
      test_each(leaf, lanes, [&](const auto& corner, int slot) HWY_ATTR {
        return Floats3{corner[x][slot], corner[y][slot], corner[z][slot]};
      });
    } else {
      test_each(leaf, lanes, [&](const auto& corner, int slot) HWY_ATTR {
        return turned_axes({corner[0][slot], corner[1][slot], corner[2][slot]});
      });
    }
  }

  HWY_INLINE void visit_alone(int32_t index, int lane) {
    const TriangleLeaf& leaf = leaves_[index];
    const auto of_lane = [&](const Floats& x) HWY_ATTR {
      float value = 0;
      std::memcpy(&value, reinterpret_cast<const char*>(&x) + lane * sizeof(float), sizeof(float));
      return eight::Floats(value);
    };
    const ShearedRays<eight::Floats3> ray{
        {of_lane(rays_.origin.x), of_lane(rays_.origin.y), of_lane(rays_.origin.z)},
        {of_lane(rays_.inverse.x), of_lane(rays_.inverse.y), of_lane(rays_.inverse.z)},
        of_lane(rays_.shear_x),
        of_lane(rays_.shear_y)};
    const int z = main_axis(lane), x = z == 2 ? 0 : z + 1, y = z == 0 ? 2 : z - 1;
    for (int first = 0; first < leaf.count; first += eight::Floats::kCount) {
      const auto corner = [&](int k) HWY_ATTR {
        const auto& axes = leaf.corners[k];
        return eight::Floats3{eight::Floats::load(&axes[x][first]), eight::Floats::load(&axes[y][first]),
                              eight::Floats::load(&axes[z][first])};
      };
      ShearedRays<eight::Floats3>::Crossing crossing;
      const auto crossed =
          ray.cross(corner(0), corner(1), corner(2), eight::first_lanes<float>(leaf.count - first), crossing);
      if (none(crossed)) continue;
      alignas(32) WideNode::Octet distances, us, vs;
      crossing.distance.store(distances.data());
      crossing.u.store(us.data());
      crossing.v.store(vs.data());
      for (uint32_t bits = to_bits(crossed & (crossing.distance > 0)); bits != 0; bits &= bits - 1) {
        const int slot = std::countr_zero(bits), found = leaf.triangles[first + slot];
        const bool is_nearer =
            distances[slot] < reach[lane] || (distances[slot] == reach[lane] && found < triangle[lane]);
        if (!is_nearer || found == passed_over_[lane]) continue;
        if (resumes_ &&
            std::pair(distances[slot], found) <= std::pair(last_distance_[lane], last_triangle_[lane]))
          continue;
        reach[lane] = stops_at_any_ ? -1 : distances[slot];
        triangle[lane] = found;
        u[lane] = us[slot];
        v[lane] = vs[slot];
      }
    }
  }

  Spilled<float> reach;  ///< ends as the hit's distance
  Spilled<int32_t> triangle{Ints(-1)};
  Spilled<float> u{Floats(0.0F)}, v{Floats(0.0F)};

 private:
  int main_axis(int lane) const { return 2 - int(2 * (x_bits_ >> lane & 1) + (y_bits_ >> lane & 1)); }

  HWY_INLINE Floats3 turned_axes(const Floats3& p) const {
    return select(along_x_, Floats3{p.y, p.z, p.x}, select(along_y_, Floats3{p.z, p.x, p.y}, p));
  }

  template <class CornerAt>
  HWY_INLINE void test_each(const TriangleLeaf& leaf, Where lanes, const CornerAt& corner_at) {
    for (int slot = 0; slot < leaf.count; ++slot) {
      ShearedRays<Floats3>::Crossing crossing;
      Where crossed = rays_.cross(corner_at(leaf.corners[0], slot), corner_at(leaf.corners[1], slot),
                                  corner_at(leaf.corners[2], slot), lanes, crossing);
      if (none(crossed)) continue;
      const Floats t = crossing.distance, nearest = reach.lanes();
      const Ints found = leaf.triangles[slot];
      crossed = crossed & (t > 0) & !same(found, passed_over_.lanes()) &
                ((t < nearest) | (equal(t, nearest) & below(found, triangle.lanes())));
      if (resumes_) {
        const Floats last = last_distance_.lanes();
        crossed = crossed & ((t > last) | (equal(t, last) & below(last_triangle_.lanes(), found)));
      }
      reach = select(crossed, stops_at_any_ ? Floats(-1.0F) : t, nearest);
      triangle = select_ints(crossed, found, triangle.lanes());
      u = select(crossed, crossing.u, u.lanes());
      v = select(crossed, crossing.v, v.lanes());
    }
  }

  const TriangleLeaf* leaves_;
  ShearedRays<Floats3> rays_;
  Spilled<int32_t> passed_over_, last_triangle_;
  Spilled<float> last_distance_;
  Where along_x_, along_y_;
  uint32_t x_bits_, y_bits_;
  bool stops_at_any_, resumes_ = false;
};

/// Ends the walk of each segment that comes within `slack` of a triangle's plane, inside that triangle's box.
class TriangleProximity {
 public:
  HWY_INLINE TriangleProximity(const TriangleTree& tree, const Floats3& start, const Floats3& along,
                               const Floats3& slack)
      : leaves_(tree.leaves()),
        start_(start),
        along_(along),
        slack_(slack),
        slabs_{start + slack, start - slack, finite_inverse(along)} {}

  HWY_NOINLINE void visit(int32_t index, const Where& lanes) {
    const TriangleLeaf& leaf = leaves_[index];
    for (int slot = 0; slot < leaf.count; ++slot) {
      const auto corner = [&](int k) HWY_ATTR {
        return Floats3{leaf.corners[k][0][slot], leaf.corners[k][1][slot], leaf.corners[k][2][slot]};
      };
      const Floats3 a = corner(0), b = corner(1), c = corner(2);
      Floats entry;
      const Where in_box = lanes & slabs_.meet(min(a, min(b, c)), max(a, max(b, c)), reach.lanes(), entry);
      if (none(in_box)) continue;
      const Floats3 normal = cross(b - a, c - a);
      const Floats from = dot(start_ - a, normal), to = from + dot(along_, normal);
      const Floats rounding = 1e-6F * largest(abs(b - a)) * largest(abs(c - a)) * largest(abs(start_ - a));
      const Floats allowed = dot(slack_, abs(normal)) + rounding;
      reach = select(in_box & (min(from, to) <= allowed) & (max(from, to) >= -allowed), -1.0F, reach.lanes());
    }
  }
  HWY_INLINE void visit_alone(int32_t index, int lane) { visit(index, only_lane(lane)); }

  Spilled<float> reach{Floats(1.0F)};

 private:
  const TriangleLeaf* leaves_;
  Floats3 start_, along_, slack_;
  SlabRays<Floats3> slabs_;
};
