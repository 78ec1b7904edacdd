#include "geometry/orientation.h"

#include <numeric>

#include "core/random.h"

namespace fieldbake {
namespace {

std::vector<Corners> welded_triangles(const Model& model) {
  std::vector<uint32_t> order(model.positions.size()), welded(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](uint32_t i) -> const auto& { return model.positions[i]; });
  for (uint32_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && model.positions[order[i]] == model.positions[order[i - 1]];
    welded[order[i]] = repeats ? welded[order[i - 1]] : i;
  }
  std::vector<Corners> triangles = model.triangles;
  for (Corners& corners : triangles) {
    for (uint32_t& corner : corners) corner = welded[corner];
  }
  return triangles;
}

uint64_t edge_key(uint32_t from, uint32_t to) { return uint64_t{from} << 32 | to; }

/// The hashes of edges that run both ways cancel.
bool is_balanced(const std::vector<Corners>& triangles, const std::vector<bool>& is_flipped) {
  uint64_t sum = 0;
  for (size_t t = 0; t < triangles.size(); ++t) {
    for (int i = 0; i < 3; ++i) {
      const uint32_t from = triangles[t][i], to = triangles[t][(i + 1) % 3];
      const uint64_t net = scramble(edge_key(from, to)) - scramble(edge_key(to, from));
      sum += is_flipped[t] ? -net : net;
    }
  }
  return sum == 0;
}

struct Join {
  uint32_t triangle;  ///< its own where there is none
  bool disagrees = false;
};

/// Three for each triangle. An edge joins triangles only if just two share it.
std::vector<Join> joins_of(const std::vector<Corners>& triangles) {
  std::vector<Join> joins;
  std::vector<std::pair<uint64_t, size_t>> edges;
  for (uint32_t t = 0; t < triangles.size(); ++t) {
    for (int i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(triangles[t][i], triangles[t][(i + 1) % 3]);
      edges.emplace_back(edge_key(low, high), joins.size());
      joins.push_back({t});
    }
  }
  std::ranges::sort(edges);
  for (size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
    while (end < edges.size() && edges[end].first == edges[begin].first) ++end;
    if (end - begin != 2) continue;
    const size_t a = edges[begin].second, b = edges[begin + 1].second;
    std::swap(joins[a], joins[b]);
    joins[a].disagrees = joins[b].disagrees = triangles[a / 3][a % 3] == triangles[b / 3][b % 3];
  }
  return joins;
}

double area_of(const Model& model, uint32_t triangle) {
  const auto [a, b, c] = corners_of(model, triangle);
  return length(cross(b - a, c - a)) / 2;
}

}  // namespace

Orientations orient_triangles(const Model& model) {
  const std::vector<Corners> triangles = welded_triangles(model);
  std::vector<bool> is_flipped(triangles.size()), is_seen(triangles.size());
  if (is_balanced(triangles, is_flipped)) return {std::move(is_flipped), true};

  const std::vector<Join> joins = joins_of(triangles);
  std::vector<uint32_t> patch;
  for (uint32_t first = 0; first < triangles.size(); ++first) {
    if (is_seen[first]) continue;
    is_seen[first] = true;
    patch = {first};
    double surplus = 0;  // of the area that is flipped over that which is not
    for (size_t n = 0; n < patch.size(); ++n) {
      const uint32_t triangle = patch[n];
      surplus += area_of(model, triangle) * (is_flipped[triangle] ? 1 : -1);
      for (const Join& join : std::span(joins).subspan(size_t{3} * triangle, 3)) {
        if (is_seen[join.triangle]) continue;
        is_seen[join.triangle] = true;
        is_flipped[join.triangle] = is_flipped[triangle] != join.disagrees;
        patch.push_back(join.triangle);
      }
    }
    if (surplus <= 0) continue;
    for (const uint32_t triangle : patch) is_flipped[triangle].flip();
  }
  const bool is_closed = is_balanced(triangles, is_flipped);
  return {std::move(is_flipped), is_closed};
}

}  // namespace fieldbake
