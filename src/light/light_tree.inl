// Ways down a LightTree.

/// A cluster of lights, as the tree bounds it.
struct LightCluster {
  QuadLanes ball, cone;
  Floats share;
};

/// A point that lights may shine on. Its normal is zero if it takes light from every side.
struct PointReceiver {
  Floats3 position, normal;

  HWY_INLINE Floats importance(const LightCluster& cluster, bool has_cones) const {
    const Floats3 to_centre = cluster.ball.vector - position;
    const Floats radius = cluster.ball.number, distance2 = dot(to_centre, to_centre);
    const Floats inverse = 1 / sqrt(distance2 + 0.25F * radius * radius + 1e-30F);
    const Floats cosine =
        select(dot(normal, normal) > 0, clamp((dot(to_centre, normal) + radius) * inverse, 0.0F, 1.0F), 1.0F);
    const Floats importance = cluster.share * cosine * inverse * inverse;
    if (!has_cones) return importance;
    const Floats cos_spread = cluster.cone.number, ahead = -dot(to_centre, cluster.cone.vector);
    const Floats outside = length(cross(to_centre, cluster.cone.vector)) * cos_spread -
                           ahead * sqrt(1 - cos_spread * cos_spread);
    return zero_unless((cos_spread < 0) | (outside <= radius), importance);
  }
};

/// A straight stretch of fog, which counts for less the further along it a light is passed.
struct SegmentReceiver {
  Floats3 origin, direction;
  Floats length;
  Floats typical;  ///< the distance along it around which most is seen

  HWY_INLINE Floats importance(const LightCluster& cluster, bool) const {
    const Floats3 to_centre = cluster.ball.vector - origin;
    const Floats radius = cluster.ball.number, along = clamp(dot(to_centre, direction), 0.0F, length);
    const Floats3 miss = to_centre - direction * along;
    const Floats distance =
        sqrt(dot(miss, miss) + 0.25F * radius * radius + square(1e-4F * typical) + 1e-30F);
    const Floats fading = 1 + square(max(along - radius, 0.0F) / (3 * typical + 1e-30F));
    // Close by, the integral of 1 / distance^2 along it is pi / distance; far off, its length over the
    // square.
    return max(cluster.share * length / (distance * (distance + length * (1 / kPiF)) * fading), 1e-30F);
  }
};

struct LightPicks {
  Ints light;
  Floats probability;  ///< 0 where no light can give anything
};

/// Goes down to one light in each lane. `goes_low(chance of the lower child, split)` decides at each branch.
template <class Receiver, class Decide>
HWY_INLINE LightPicks descend(const LightTree& tree, const Receiver& receiver, Where lanes,
                              const Decide& goes_low) {
  Floats node = 0.0F, first = 0.0F, last = float(tree.size()), probability = zero_unless(lanes, 1.0F);
  for (Where going = lanes & (last > 1); any(going); going = going & (last - first > 1) & (probability > 0)) {
    const Ints index = to_ints(zero_unless(going, node));
    const QuadLanes shares = gather_member(tree.nodes(), index, &LightNode::shares);
    LightCluster lower{gather_member(tree.nodes(), index, &LightNode::lower_ball), {}, shares.vector.x};
    LightCluster upper{gather_member(tree.nodes(), index, &LightNode::upper_ball), {}, shares.vector.y};
    if (tree.has_cones()) {
      lower.cone = gather_member(tree.nodes(), index, &LightNode::lower_cone);
      upper.cone = gather_member(tree.nodes(), index, &LightNode::upper_cone);
    }
    const Floats low = receiver.importance(lower, tree.has_cones()),
                 high = receiver.importance(upper, tree.has_cones());
    const Floats chance = low / max(low + high, 1e-37F), split = shares.vector.z;
    const Where is_low = goes_low(chance, split);
    probability = select(going, zero_unless(low + high > 0, probability * select(is_low, chance, 1 - chance)),
                         probability);
    node += select(is_low, 1.0F, split - first);
    first = select(going & !is_low, split, first);
    last = select(going & is_low, split, last);
  }
  return {gather(tree.lights(), to_ints(first)), probability};
}

template <class Receiver>
HWY_NOINLINE void pick_light(const LightTree& tree, const Receiver& receiver, const Floats& sample,
                             const Where& lanes, LightPicks& picks) {
  Floats u = sample;
  picks = descend(tree, receiver, lanes, [&](Floats chance, Floats) HWY_ATTR {
    const Where is_low = u < chance;
    u = clamp(select(is_low, u, u - chance) / select(is_low, chance, 1 - chance), 0.0F, 0.99999994F);
    return is_low;
  });
}

/// The probability with which `pick_light` gives these.
HWY_NOINLINE inline void find_probability(const LightTree& tree, const PointReceiver& receiver,
                                          const Where& lanes, LightPicks& picks) {
  const Floats place = to_floats(gather(tree.places(), select_ints(lanes, picks.light, 0)));
  picks.probability = descend(tree, receiver, lanes, [&](Floats, Floats split) HWY_ATTR {
                        return place < split;
                      }).probability;
}

/// Calls `visit(light, lanes)`, in the tree's order, for at least the lights that the rays pass through.
template <class Visit>
HWY_NOINLINE void visit_lights_along(const LightTree& tree, const Floats3& origin, const Floats3& direction,
                                     const Where& lanes, const Visit& visit, int32_t node = 0,
                                     int32_t first = 0, int32_t last = -1) {
  if (last < 0) last = int32_t(tree.size());
  if (last - first == 1) return visit(tree.lights()[first], lanes);
  const auto passing = [&](const Quad& ball) HWY_ATTR {
    const Floats3 to_centre = Floats3::splat(ball.vector) - origin;
    const Floats along = max(dot(to_centre, direction), 0.0F);
    const Floats3 miss = to_centre - direction * along;
    return lanes & (dot(miss, miss) <= square(ball.number + 1e-6F * (along + largest(abs(origin)))));
  };
  const LightNode& branch = tree.nodes()[node];
  const auto split = int32_t(branch.shares.split);
  if (const Where some = passing(branch.lower_ball); any(some))
    visit_lights_along(tree, origin, direction, some, visit, node + 1, first, split);
  if (const Where some = passing(branch.upper_ball); any(some))
    visit_lights_along(tree, origin, direction, some, visit, node + split - first, split, last);
}
