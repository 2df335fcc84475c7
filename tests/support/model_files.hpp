// Writes small glTF and PNG files.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace backstep::testing {

inline std::string bytes_of_number(std::size_t number, std::size_t count, bool big_endian = false) {
    std::string bytes;
    for (std::size_t i = 0; i < count; ++i)
        bytes.push_back(static_cast<char>(number >> 8 * (big_endian ? count - 1 - i : i)));
    return bytes;
}

/// Of 16-bit samples, with 1 to 4 channels. It is not compressed, and its checksums are zero.
inline std::string png(std::size_t width, std::size_t channels, const std::vector<std::uint16_t>& samples) {
    const auto chunk = [](const char* name, const std::string& body) {
        return bytes_of_number(body.size(), 4, true) + name + body + bytes_of_number(0, 4);
    };
    std::string rows;
    for (std::size_t i = 0; i < samples.size(); ++i)
        rows += std::string(i % (width * channels) == 0 ? 1 : 0, '\0') + bytes_of_number(samples[i], 2, true);
    const std::size_t colour_type = std::array{0U, 4U, 2U, 6U}.at(channels - 1);
    return "\x89PNG\r\n\x1A\n" +
           chunk("IHDR", bytes_of_number(width, 4, true) +
                             bytes_of_number(samples.size() / width / channels, 4, true) + '\x10' +
                             bytes_of_number(colour_type, 4)) +
           chunk("IDAT", "\x78\x01\x01" + bytes_of_number(rows.size(), 2) + bytes_of_number(~rows.size(), 2) +
                             rows + bytes_of_number(0, 4)) +
           chunk("IEND", "");
}

/// Node 0 shows mesh 0, which is one triangle that faces up, with a corner on each of x and z.
struct Gltf {
    using Json = nlohmann::json;

    explicit Gltf(const std::vector<float>& positions = {0, 0, 0, 0, 0, 1, 1, 0, 0}) {
        primitive()["attributes"]["POSITION"] = add_accessor(positions, 3);
    }

    Json& primitive() { return json["meshes"][0]["primitives"][0]; }

    template <class List>
    std::size_t add_view(const List& list) {
        const std::size_t size = list.size() * sizeof list[0];
        json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}});
        buffer.append(reinterpret_cast<const char*>(list.data()), size).resize((buffer.size() + 3) / 4 * 4);
        json["buffers"][0]["byteLength"] = buffer.size();
        return json["bufferViews"].size() - 1;
    }
    /// Of floats, or of unsigned 16-bit numbers.
    template <class Number>
    std::size_t add_accessor(const std::vector<Number>& numbers, std::size_t components) {
        const std::size_t view = add_view(numbers);
        json["accessors"].push_back(
            {{"bufferView", view},
             {"componentType", sizeof(Number) == 4 ? 5126 : 5123},
             {"count", numbers.size() / components},
             {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
        return json["accessors"].size() - 1;
    }
    void add_texture(const Json& image) {
        json["images"].push_back(image);
        json["textures"][0]["source"] = 0;
        json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
        const std::size_t uvs = add_accessor<float>({0, 0, 0, 1, 1, 0}, 2);
        primitive()["attributes"]["TEXCOORD_0"] = uvs;
        primitive()["material"] = 0;
    }

    [[nodiscard]] std::string glb() const {
        std::string text = json.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const std::string chunks = bytes_of_number(text.size(), 4) + "JSON" + text +
                                   bytes_of_number(buffer.size(), 4) + "BIN" + '\0' + buffer;
        return "glTF" + bytes_of_number(2, 4) + bytes_of_number(12 + chunks.size(), 4) + chunks;
    }

    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]})");
    std::string buffer;
};

/// Level, and `half_m` to each side of the origin.
inline Gltf gltf_floor(float half_m) {
    Gltf floor({-half_m, 0, -half_m, -half_m, 0, half_m, half_m, 0, -half_m, half_m, 0, half_m});
    floor.primitive()["mode"] = 5;
    return floor;
}

}  // namespace backstep::testing
