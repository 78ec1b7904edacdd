#include <fmt/core.h>

#include <map>
#include <random>

#include "core/error.h"
#include "formats/image/png_writer.h"
#include "formats/model/merge.h"
#include "simd/maths.h"
#include "support/catch.h"

namespace fieldbake {
namespace {

using Files = std::map<std::string, std::string>;

/// All of a file's triangles as one.
struct Whole : Model {
  std::vector<ModelMaterial> materials;
  std::vector<std::string> warnings;

  Uv uv(size_t triangle, int corner) const { return uv_sets[0][uv_numbering()[triangle][corner]]; }
  Float3 normal(size_t triangle, int corner) const { return normals[normal_numbering()[triangle][corner]]; }
};

Whole decode(const std::string& name, const Files& files) {
  const auto read = [&](const std::filesystem::path& path) {
    const auto found = files.find(path.lexically_normal());
    if (found == files.end()) throw bad_input(SourceLocation::of_file(path), "cannot read");
    return found->second;
  };
  const ModelFile file = decode_model(name, read, {});
  const std::vector<bool> all(file.nodes.size(), true);
  return {*merge_meshes(file, pose_meshes(file, pose_nodes(file, {}, 0), all), {}), file.materials,
          file.warnings};
}

Whole obj(const std::string& text) { return decode("m.obj", {{"m.obj", text}}); }

Vec3 corner(const Model& model, size_t triangle, int i) {
  const Float3& p = model.positions[model.triangles[triangle][i]];
  return {p[0], p[1], p[2]};
}

/// Along the normal, and as long as the triangle is large.
Vec3 area(const Model& model, size_t triangle) {
  const Vec3 first = corner(model, triangle, 0);
  return cross(corner(model, triangle, 1) - first, corner(model, triangle, 2) - first) / 2;
}

std::string red_png() {
  std::string png;
  Image red(1, 1, 3, SampleType::kUint8);
  for (int c = 0; c < 3; ++c) red.set_code(c, c == 0 ? 1 : 0);
  encode_png(red, [&](std::string_view bytes) { png += bytes; });
  return png;
}

template <class T>
std::string packed(std::vector<T> numbers) {
  return std::string(bytes_of(numbers));
}

const std::string kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string kSquare = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
const std::string kSquareViews = R"("bufferViews": [{"buffer": 0, "byteLength": 48}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}])";
const std::string kStrip = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}])";
const std::string kOneNode = R"("nodes": [{"mesh": 0}])";

std::string gltf_text(const std::string& members, size_t size, std::string_view uri) {
  return fmt::format(R"({{"asset": {{"version": "2.0"}}, "buffers": [{{{}"byteLength": {}}}], {}}})", uri,
                     size, members);
}

Whole gltf(const std::string& members, const std::string& buffer, Files files = {}) {
  files["in/m.gltf"] = gltf_text(members, buffer.size(), R"("uri": "the%20data+1.bin", )");
  files["in/the data+1.bin"] = buffer;
  return decode("in/m.gltf", files);
}

}  // namespace

TEST_CASE("an OBJ means the same however it was saved") {
  const Whole clean = obj("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
  REQUIRE(clean.triangles.size() == 2);
  CHECK(clean.normals.empty());
  for (const char* text :
       {"\xef\xbb\xbfv 0 0 0\r\nv +1. 0 0\r\nv 1e0 1 0\r\n\tv  0\t1 0 0.5 0.5 0.5\r\nf -4 -3 -2 -1",
        "f 1 2 \\\n 3 4 # a quad\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nl 1 2\nf 1 1 2\nf 1 2\n",
        "o caf\xe9\rv 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1/1/1 2/2/2 3// 4/4\r"}) {
    const Whole model = obj(text);
    CHECK(model.positions == clean.positions);
    CHECK(model.triangles == clean.triangles);
  }
}

TEST_CASE("an OBJ's corners have their own normals and UVs, with V running down") {
  const Whole model = obj(kTriangle + "vt 0.25 1\nvt 0.5\nvn 0 0 5\nf 1/2/1 2/1/1 3/-1/-1\nf 1 3 2\n");
  CHECK(model.uv(0, 0) == Uv{0.5, 1});
  CHECK(model.uv(0, 1) == Uv{0.25, 0});
  CHECK(model.normal(0, 2) == Float3{0, 0, 1});
  CHECK(model.normal(1, 0) == Float3{0, 0, 0});
}

TEST_CASE("a concave polygon's triangles cover it exactly once") {
  std::mt19937 random(1);
  for (int count = 4; count < 60; ++count) {
    // A star: its area is that of the wedges around its centre.
    std::string text, face = "f";
    std::vector<double> radii;
    for (int i = 0; i < count; ++i) {
      radii.push_back(1 + random() % 9);
      const auto [sin, cos] = maths::sin_cos_turns(double(i) / count);
      text += fmt::format("v {} 2 {}\n", radii[i] * sin, radii[i] * cos);
      face += fmt::format(" {}", i + 1);
    }
    double expected = 0, covered = 0;
    for (int i = 0; i < count; ++i)
      expected += radii[i] * radii[(i + 1) % count] * maths::sin_cos_turns(1.0 / count).sin / 2;
    const Whole model = obj(text + face);
    for (size_t i = 0; i < model.triangles.size(); ++i) {
      CHECK(area(model, i).y >= 0);
      covered += area(model, i).y;
    }
    CHECK(covered == Approx(expected).epsilon(1e-5));
  }
}

TEST_CASE("MTL files and textures are found as exporters name them") {
  const Whole model =
      decode("in/m.OBJ",
             {{"in/m.OBJ", "mtllib my parts\\a b.mtl c.mtl\n" + kTriangle +
                               "vt 1 1\nf 1 2 3\nusemtl old oak \nf 1/1 2/1 3/1\nusemtl gold\nf 1 2 3\n"},
              {"in/my parts/a b.mtl",
               "\xef\xbb\xbfnewmtl old oak\r\nKd 0 0 0\r\nmap_Kd -clamp on -s 2 3 -bm 1 maps\\oak 1.png\r\n"},
              {"in/my parts/maps/oak 1.png", red_png()},
              {"in/c.mtl",
               "newmtl gold\nKd 1 0.5 0\nKe 2\nPm 1\nPr 0.25\nmap_Kd C:\\Users\\me\\gold.png\nnewmtl "
               "unused\nmap_Kd no.png"},
              {"in/gold.png", red_png()}});
  CHECK(model.warnings.empty());
  REQUIRE(model.triangle_materials == std::vector<uint32_t>{0, 1, 2});
  const ModelMaterial &oak = model.materials[1], &gold = model.materials[2];
  CHECK((oak.color_map.image && oak.kind == ModelMaterial::kDiffuse && oak.color == Color(1) &&
         oak.color_map.wrap[1] == Wrap::kClamp));
  CHECK(model.uv(1, 0) == Uv{2, -2});
  CHECK((gold.color_map.image && gold.kind == ModelMaterial::kMetallicRoughness &&
         gold.color == Color(1, 0.5, 0) && gold.emission == Color(2)));
  CHECK((gold.metallic == 1 && gold.roughness == 0.25));
}

TEST_CASE("a missing MTL or texture is one warning") {
  const std::string text = "mtllib m.mtl\n" + kTriangle + "usemtl a\nf 1 2 3\n";
  REQUIRE(obj(text).warnings.size() == 1);
  CHECK_THAT(obj(text).warnings[0], ContainsSubstring("m.mtl"));
  const Whole model = decode("m.obj", {{"m.obj", text}, {"m.mtl", "newmtl a\nKd 0 1 0\nmap_Kd t.png"}});
  REQUIRE(model.warnings.size() == 1);
  CHECK_THAT(model.warnings[0], ContainsSubstring("t.png"));
  CHECK((model.materials[1].color == Color(0, 1, 0) && !model.materials[1].color_map.image));
}

TEST_CASE("a broken OBJ is refused at its line") {
  for (const auto& [line, cause] : Files{{"f 1 2 4", "index 4 is out of range"},
                                         {"f 0 1 2", "out of range"},
                                         {"f -4 1 2", "out of range"},
                                         {"f 1 2 x", "not a vertex index"},
                                         {"v nan 0 0", "not a finite"},
                                         {"v 1e39 0 0", "not a finite"},
                                         {"v 1 2", "more numbers"},
                                         {"v 0,5 1 1", "decimal points"}}) {
    CHECK_THROWS_WITH(obj(kTriangle + line), ContainsSubstring("m.obj:4:") && ContainsSubstring(cause));
  }
  CHECK_THROWS_WITH(obj(kTriangle), ContainsSubstring("no faces"));
  CHECK_THROWS_WITH(decode("m.fbx", {}), ContainsSubstring("m.fbx") && ContainsSubstring(".glb"));
}

TEST_CASE("glTF nodes place their meshes, and a mirror keeps the outside outside") {
  const std::string buffer = kSquare + packed<float>({0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 0, 1});
  const Whole model = gltf(R"(
      "bufferViews": [{"buffer": 0, "byteLength": 96}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "mode": 5}]}],
      "scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [0]}],
      "nodes": [{"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1], "children": [1]},
                {"mesh": 0, "scale": [-2, 1, 1], "rotation": [0, 0, 0.70710678, 0.70710678], "translation": [0, 0, 3]},
                {"mesh": 0}])",
                           buffer);
  REQUIRE(model.triangles.size() == 2);
  CHECK(model.positions[1] == Float3{10, -2, 3});
  for (const size_t i : {0, 1}) CHECK(area(model, i).z == Approx(1));
  CHECK(model.normals[0][2] == 1);
  // The inverse transpose takes (1, 0, 1) to (0, -1/2, 1).
  CHECK(model.normals[1][1] / model.normals[1][2] == Approx(-0.5));
}

TEST_CASE("glTF accessors may be interleaved, quantised and sparse") {
  const std::string buffer =
      packed<int16_t>({0, 0, 0, 0, 0, 0, 32767, 0, 0, 0, 255, 0, 9, 9, 9, 0, 0, 0, -32768, 0, 0, 0, 0, 0}) +
      packed<int16_t>({0, 32767, 0}) + packed<uint8_t>({2, 0, 1, 2, 3, 0});
  const Whole model = gltf(kOneNode + R"(,
      "extensionsRequired": ["KHR_mesh_quantization"],
      "bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
      "accessors": [{"bufferView": 0, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3",
                     "sparse": {"count": 1, "values": {"bufferView": 1},
                                "indices": {"bufferView": 1, "byteOffset": 6, "componentType": 5121}}},
                    {"bufferView": 0, "byteOffset": 8, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2"},
                    {"bufferView": 1, "byteOffset": 7, "componentType": 5121, "count": 4, "type": "SCALAR"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "mode": 6}]}])",
                           buffer);
  CHECK(model.positions == std::vector<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}});
  CHECK(model.triangles == std::vector<Corners>{{0, 1, 2}, {0, 2, 3}});
  CHECK(model.uv_sets[0][1] == Uv{1, 0});
}

TEST_CASE("glTF materials keep their factors and textures") {
  const std::string members = kOneNode + "," + kSquareViews + R"(,
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
      "images": [{"uri": "t.png"}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
      "textures": [{"source": 0, "sampler": 0}],
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 1], "roughnessFactor": 0.25,
                                              "baseColorTexture": {"index": 0}},
                     "emissiveFactor": [1, 1, 0], "emissiveTexture": {"index": 0},
                     "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}])";
  const ModelMaterial material = gltf(members, kSquare, {{"in/t.png", red_png()}}).materials.at(1);
  CHECK((material.color == Color(0.5, 1, 1) && material.metallic == 1 && material.roughness == 0.25));
  CHECK((material.emission == Color(4, 4, 0) && material.emission_map.image == material.color_map.image));
  CHECK((material.color_map.image && material.color_map.wrap == std::array{Wrap::kClamp, Wrap::kMirror}));
  CHECK_THAT(gltf(members, kSquare).warnings.at(0), ContainsSubstring("t.png"));
}

TEST_CASE("a GLB reads as its text form does, and no part of one does") {
  std::string text = gltf_text(kOneNode + "," + kSquareViews + "," + kStrip, kSquare.size(), "");
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const uint32_t size = text.size();
  const std::string glb = "glTF" + packed<uint32_t>({2, size + 76, size}) + "JSON" + text +
                          packed<uint32_t>({48, 0x4E4942}) + kSquare;
  CHECK(decode("m.glb", {{"m.glb", glb}}).positions ==
        gltf(kOneNode + "," + kSquareViews + "," + kStrip, kSquare).positions);
  for (size_t cut = 0; cut < glb.size(); ++cut)
    CHECK_THROWS_AS(decode("m.glb", {{"m.glb", glb.substr(0, cut)}}), Error);
}

TEST_CASE("a broken or unsupported glTF is refused with its cause") {
  const auto check = [](const std::string& members, const std::string& buffer, const std::string& cause) {
    CHECK_THROWS_WITH(gltf(members, buffer), ContainsSubstring("m.gltf") && ContainsSubstring(cause));
  };
  const std::string mesh = kSquareViews + "," + kStrip, whole = kOneNode + "," + mesh;
  check(whole + R"(, "extensionsRequired": ["ACME_packed_meshes"])", kSquare, "ACME_packed_meshes");
  check(whole, kSquare.substr(4), "past the end");
  check(whole, kSquare.substr(4) + packed<uint32_t>({0x7FC00000}), "not a finite");
  check(mesh + R"(, "nodes": [{"mesh": 1}])", kSquare, "no mesh 1");
  check(mesh + R"(, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "children": [0]}])", kSquare,
        "own ancestor");
  check(whole + R"(, "extras": )" + std::string(99999, '[') + std::string(99999, ']'), kSquare,
        "limit of 64");
  check(kOneNode + R"(, "bufferViews": [{"buffer": 0, "byteLength": 52}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 3, "type": "SCALAR"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}])",
        kSquare + packed<uint8_t>({0, 1, 4, 0}), "index 4 is out of range");
}

}  // namespace fieldbake
