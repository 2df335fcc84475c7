#include <charconv>
#include <map>
#include <sstream>

#include "model/image.hpp"
#include "model/model.hpp"
#include "model/polygon.hpp"
#include "toml/text.hpp"
#include "toml/wording.hpp"

#if !defined(__clang_analyzer__)
#define TINYOBJLOADER_IMPLEMENTATION
#endif
#include <tiny_obj_loader.h>

namespace backstep::model {
namespace {

constexpr std::size_t kMaxFaceCorners = 1024;
constexpr std::size_t kMaxMaterialFileBytes = std::size_t{4} << 20;
constexpr std::string_view kSpaces = " \t";

std::string_view without_mark(std::string_view text) {
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(kSpaces));
    line = trimmed(line.substr(word.size()), kSpaces);
    return word;
}

/// tinyobjloader takes whatever is no number for zero, and reports few faults, none with a line. So it is
/// given only the statements that matter, after a check.
class Statements {
public:
    explicit Statements(const File& file) : file_(file) {
        std::string_view text = without_mark(file.bytes());
        if (text.substr(0, 4).find('\0') != std::string_view::npos)
            file.refuse("this is UTF-16, or not text; save the file as UTF-8");
        kept << "mtllib all\n";
        std::string joined;
        while (!text.empty()) {
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            joined += trimmed(text.substr(0, end), kSpaces);
            text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
            ++line_;
            if (joined.ends_with('\\') && !joined.starts_with('#') && !text.empty()) {
                joined.back() = ' ';
                continue;
            }
            add(joined);
            joined.clear();
        }
    }

    std::stringstream kept;
    std::vector<std::string> libraries;
    std::vector<std::uint16_t> face_sizes;  ///< The library counts corners in a byte.

private:
    void add(std::string_view rest) {
        keyword_ = take_word(rest);
        if (keyword_ == "mtllib") {
            libraries.emplace_back(rest);
            if (libraries.size() > kMaxMaterials) refuse("a model may name at most 4,096 material files");
            return;
        }
        if (keyword_ != "usemtl") rest = trimmed(rest.substr(0, rest.find('#')), kSpaces);
        if (keyword_ == "v" || keyword_ == "vt" || keyword_ == "vn") {
            check_numbers(rest);
        } else if (keyword_ == "f") {
            check_face(rest);
        } else if (keyword_ != "usemtl") {
            return;
        }
        kept << keyword_ << ' ' << rest << '\n';
    }

    void check_numbers(std::string_view rest) {
        std::size_t count = 0;
        for (; !rest.empty(); ++count) {
            const std::string_view word = take_word(rest);
            const char* const end = word.data() + word.size();
            double value = 0;
            const auto parsed = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value);
            if (parsed.ptr == end && parsed.ec == std::errc{} && std::fabs(value) < 1e30) continue;
            // Exporters write "nan" for the normal of a face without area, and the triangle's own will do.
            if (keyword_ == "vn" && word.find(',') == std::string_view::npos) continue;
            refuse(word.find(',') != std::string_view::npos ? "write decimals with a point, not a comma"
                                                            : in_quotes(word) + " is not a finite number");
        }
        if (keyword_ != "vt" && count < 3) refuse("expected three numbers");
        limit_size(file_, 0, ++counts_[keyword_ == "v" ? 0 : keyword_ == "vt" ? 1 : 2]);
    }

    void check_face(std::string_view rest) {
        std::size_t corners = 0;
        for (; !rest.empty(); ++corners) {
            const std::string_view word = take_word(rest);
            std::string_view left = word;
            for (const std::size_t count : counts_) {
                const std::string_view number = left.substr(0, left.find('/'));
                const bool is_first = number.data() == word.data();
                left.remove_prefix(std::min(number.size() + 1, left.size()));
                if (number.empty() && !is_first) continue;
                std::int32_t index = 0;
                const char* const end = number.data() + number.size();
                if (std::from_chars(number.data(), end, index).ptr != end || index == 0 ||
                    std::int64_t{index} < -static_cast<std::int64_t>(count))
                    refuse(in_quotes(word) + " names no vertex");
            }
            if (!left.empty() || word.ends_with('/')) refuse(in_quotes(word) + " names no vertex");
        }
        if (corners > kMaxFaceCorners) refuse("a face may have at most 1,024 corners; export triangles");
        if (corners >= 3) face_sizes.push_back(static_cast<std::uint16_t>(corners));
        limit_size(file_, triangles_ += std::max<std::size_t>(corners, 3) - 2, 0);
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        refuse_line(file_.path(), line_, keyword_, cause);
    }

    const File& file_;
    std::size_t line_ = 0;
    std::string_view keyword_;
    std::array<std::size_t, 3> counts_{};  ///< Of v, vt and vn.
    std::size_t triangles_ = 0;
};

/// Of all the material files together.
std::string read_libraries(File& file, std::vector<std::string> names) {
    std::string text;
    names.erase(std::unique(names.begin(), names.end()), names.end());
    for (const std::string& line : names) {
        // A line may name several files, and a name may have spaces.
        for (std::string_view rest = line; !rest.empty();) {
            const std::size_t end = std::min(lower_case(rest.substr(0, 4096)).find(".mtl "), rest.size()) + 4;
            const std::string name(trimmed(rest.substr(0, end), " \t\""));
            text.append(without_mark(file.find_neighbour(name).value_or(""))).push_back('\n');
            if (text.size() > kMaxMaterialFileBytes) file.refuse("material files may have at most 4 MiB");
            rest.remove_prefix(std::min(end, rest.size()));
        }
    }
    return text;
}

/// Gives it the materials in `text`, under their first words, which is how it looks them up.
class Library final : public tinyobj::MaterialReader {
public:
    explicit Library(const std::string& text) : text_(text) {}
    bool operator()(const std::string& /*name*/, std::vector<tinyobj::material_t>* materials,
                    std::map<std::string, int>* ids, std::string* warnings, std::string* errors) override {
        tinyobj::LoadMtl(ids, materials, &text_, warnings, errors);
        for (const auto& [name, id] : std::map(*ids))
            ids->emplace(name.substr(0, name.find_first_of(kSpaces)), id);
        return true;
    }

private:
    std::istringstream text_;
};

class MeshBuilder {
public:
    MeshBuilder(File& file, const tinyobj::attrib_t& lists) : file_(file), lists_(lists) {}

    /// Takes their sizes from the front of `sizes`.
    void add(const tinyobj::mesh_t& faces, std::span<const std::uint16_t>& sizes) {
        std::span<const tinyobj::index_t> corners = faces.indices;
        for (const int material : faces.material_ids) {
            add_face(corners.first(sizes.front()), material);
            corners = corners.subspan(sizes.front());
            sizes = sizes.subspan(1);
        }
    }

    MeshDef finish(const std::vector<tinyobj::material_t>& materials) {
        fill_attributes(mesh_);
        std::map<std::string, AssetRef> textures;
        for (const auto& [id, place] : material_places_) {
            if (id >= 0) textures[materials[static_cast<std::size_t>(id)].diffuse_texname];
        }
        textures.erase("");
        TextureReader reader(file_, textures.size());
        for (auto& [name, texture] : textures) {
            if (const auto bytes = file_.find_neighbour(name)) texture = reader.read(*bytes, name);
        }
        mesh_.materials.resize(material_places_.size());
        for (const auto& [id, place] : material_places_) {
            if (id < 0) continue;
            const tinyobj::material_t& from = materials[static_cast<std::size_t>(id)];
            SurfaceMaterial& to = mesh_.materials[place];
            to.name = clean_text(trimmed(from.name), kMaxMaterialNameBytes);
            to.texture = textures[from.diffuse_texname];
            to.cut_out = !from.alpha_texname.empty();
            // Exporters write a grey, or nothing, beside a texture, and do not mean it to be darkened.
            if (to.texture == nullptr)
                to.colour = unit_colour({from.diffuse[0], from.diffuse[1], from.diffuse[2]});
        }
        return std::move(mesh_);
    }

private:
    static constexpr std::uint32_t kNone = 0xFFFFFFFF;
    /// The vertices that were made of one position form a list, with the newest first.
    struct Made {
        int uv;
        int normal;
        std::uint32_t older;
    };

    void add_face(std::span<const tinyobj::index_t> corners, int material) {
        const auto place = material_places_.try_emplace(material, material_places_.size()).first;
        if (material_places_.size() > kMaxMaterials) file_.refuse("a model may use at most 4,096 materials");
        vertices_.clear();
        corners_m_.clear();
        for (const tinyobj::index_t& corner : corners)
            corners_m_.push_back(mesh_.positions_m[vertices_.emplace_back(vertex_of(corner))]);
        const std::size_t first = mesh_.triangles.size();
        triangulate(corners_m_, mesh_.triangles);
        for (auto& triangle : std::span(mesh_.triangles).subspan(first)) {
            for (std::uint32_t& corner : triangle) corner = vertices_[corner];
        }
        mesh_.triangle_materials.resize(mesh_.triangles.size(), static_cast<std::uint16_t>(place->second));
    }

    std::uint32_t vertex_of(const tinyobj::index_t& corner) {
        constexpr int kMaxLooks = 16;
        const Vec3 position_m = entry<Vec3>(lists_.vertices, corner.vertex_index, "vertex");
        std::uint32_t& newest = newest_[static_cast<std::size_t>(corner.vertex_index)];
        std::uint32_t vertex = newest;
        for (int look = 0; look < kMaxLooks && vertex != kNone; ++look, vertex = made_[vertex].older) {
            if (made_[vertex].uv == corner.texcoord_index && made_[vertex].normal == corner.normal_index)
                return vertex;
        }
        made_.push_back({corner.texcoord_index, corner.normal_index, newest});
        mesh_.positions_m.push_back(position_m);
        limit_size(file_, 0, mesh_.positions_m.size());
        if (corner.normal_index >= 0 && !lists_.normals.empty())
            set_newest(mesh_, mesh_.normals, entry<Vec3>(lists_.normals, corner.normal_index, "normal"), {});
        if (corner.texcoord_index >= 0 && !lists_.texcoords.empty()) {
            const Vec2 uv = entry<Vec2>(lists_.texcoords, corner.texcoord_index, "texture coordinate");
            set_newest(mesh_, mesh_.uvs, {uv.x, 1 - uv.y}, {});
        }
        // They are in sRGB, which is close to the square root of the linear value.
        const Vec3 colour = entry<Vec3>(lists_.colors, corner.vertex_index, "colour");
        if (colour != Vec3(1)) set_newest(mesh_, mesh_.colours, colour * colour, Vec3(1));
        return newest = static_cast<std::uint32_t>(made_.size() - 1);
    }

    template <class Vector>
    Vector entry(const std::vector<float>& list, int index, const char* noun) const {
        const std::size_t count = list.size() * sizeof(float) / sizeof(Vector);
        if (static_cast<std::size_t>(index) >= count) {
            file_.refuse(std::string("a face names ") + noun + ' ' + std::to_string(index + 1) + " of " +
                         std::to_string(count));
        }
        Vector value;
        std::memcpy(&value.x, list.data() + static_cast<std::size_t>(index) * Vector::length(), sizeof value);
        return value;
    }

    File& file_;
    const tinyobj::attrib_t& lists_;
    MeshDef mesh_;
    std::map<int, std::size_t> material_places_;
    std::vector<std::uint32_t> newest_ = std::vector(lists_.vertices.size() / 3, kNone);
    std::vector<Made> made_;
    std::vector<std::uint32_t> vertices_;
    std::vector<Vec3> corners_m_;
};

}  // namespace

Model read_obj(File& file) {
    tinyobj::attrib_t lists;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::vector<std::uint16_t> face_sizes;
    {
        Statements statements(file);
        face_sizes = std::move(statements.face_sizes);
        Library library(read_libraries(file, statements.libraries));
        std::string error;
        if (!tinyobj::LoadObj(&lists, &shapes, &materials, nullptr, &error, &statements.kept, &library,
                              false))
            file.refuse(printable(trimmed(error), 200));
    }
    MeshBuilder builder(file, lists);
    std::span<const std::uint16_t> sizes = face_sizes;
    for (const tinyobj::shape_t& shape : shapes) builder.add(shape.mesh, sizes);
    return {builder.finish(materials)};
}

}  // namespace backstep::model
