// Vectors, boxes and matrices in double precision, for everything outside the lane kernels.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace fieldbake {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kPi = std::numbers::pi;

constexpr double square(double x) { return x * x; }
constexpr double radians(double degrees) { return degrees * (kPi / 180); }

struct Vec3 {
  double x = 0, y = 0, z = 0;

  static constexpr Vec3 all(double value) { return {value, value, value}; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
constexpr Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec3 operator*(double s, Vec3 a) { return a * s; }
constexpr Vec3 operator/(Vec3 a, double s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator*=(Vec3& a, Vec3 b) { return a = a * b; }

constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr Vec3 min(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
constexpr Vec3 max(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
constexpr double smallest(Vec3 a) { return std::min(a.x, std::min(a.y, a.z)); }
constexpr double largest(Vec3 a) { return std::max(a.x, std::max(a.y, a.z)); }
constexpr int largest_axis(Vec3 a) { return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2; }
inline Vec3 abs(Vec3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
inline Vec3 floor(Vec3 a) { return {std::floor(a.x), std::floor(a.y), std::floor(a.z)}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }

/// `a` at unit length, or zero if it has none.
inline Vec3 normalize(Vec3 a) {
  const double size = length(a);
  return size > 0 ? a * (1 / size) : Vec3{};
}

template <class T>
constexpr T mix(const T& a, const T& b, double t) {
  return a + (b - a) * t;
}

/// An axis-aligned box; empty by default.
struct Box {
  Vec3 min = Vec3::all(kInfinity);
  Vec3 max = Vec3::all(-kInfinity);

  static constexpr Box around(Vec3 centre, Vec3 half) { return {centre - half, centre + half}; }
  constexpr Vec3 size() const { return max - min; }
  constexpr Vec3 centre() const { return (min + max) * 0.5; }
  constexpr Box grown(double margin) const { return {min - Vec3::all(margin), max + Vec3::all(margin)}; }
  constexpr bool contains(Vec3 p) const { return smallest(p - min) >= 0 && smallest(max - p) >= 0; }
  bool operator==(const Box&) const = default;
};

constexpr Box merge(const Box& a, const Box& b) { return {min(a.min, b.min), max(a.max, b.max)}; }
constexpr Box merge(const Box& a, Vec3 p) { return {min(a.min, p), max(a.max, p)}; }
inline double distance(const Box& box, Vec3 p) { return length(max(max(box.min - p, p - box.max), {})); }

/// A 3 x 3 matrix by rows; the identity by default.
struct Mat3 {
  std::array<Vec3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  static constexpr Mat3 diagonal(Vec3 d) { return {{{{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}}}; }
  constexpr Vec3 column(int i) const { return {rows[0][i], rows[1][i], rows[2][i]}; }
  bool operator==(const Mat3&) const = default;
};

constexpr Mat3 transpose(const Mat3& m) { return {{m.column(0), m.column(1), m.column(2)}}; }
constexpr Vec3 operator*(const Mat3& m, Vec3 v) {
  return {dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v)};
}
constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
  const Mat3 columns = transpose(b);
  return {{columns * a.rows[0], columns * a.rows[1], columns * a.rows[2]}};
}

/// Not finite if the matrix is singular.
constexpr Mat3 inverse(const Mat3& matrix) {
  const Vec3 a = matrix.column(0), b = matrix.column(1), c = matrix.column(2);
  const double volume = dot(a, cross(b, c));
  return {{cross(b, c) / volume, cross(c, a) / volume, cross(a, b) / volume}};
}

/// A half-line. In the world `direction` has unit length, so that distances along it are metres.
struct Ray {
  Vec3 origin;
  Vec3 direction;

  constexpr Vec3 at(double t) const { return origin + direction * t; }
};

}  // namespace fieldbake
