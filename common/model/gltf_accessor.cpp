#include "model/gltf_accessor.hpp"

#include <backstep/geometry.hpp>

#include <cstring>

namespace backstep::model {
namespace {

template <class Number>
glm::dvec4 read_as(const unsigned char* bytes, std::size_t components, bool normalized) {
    glm::dvec4 element(0);
    for (std::size_t i = 0; i < components; ++i) {
        Number number{};
        std::memcpy(&number, bytes + i * sizeof number, sizeof number);
        auto value = static_cast<double>(number);
        if (std::is_integral_v<Number> && normalized)
            value = std::max(value / static_cast<double>(std::numeric_limits<Number>::max()), -1.0);
        element[static_cast<int>(i)] = value;
    }
    return element;
}

/// Zero for a type that glTF does not have.
std::size_t size_of(int type) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return 1;
        case TINYGLTF_COMPONENT_TYPE_SHORT:
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return 2;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        case TINYGLTF_COMPONENT_TYPE_FLOAT: return 4;
        default: return 0;
    }
}

}  // namespace

std::span<const unsigned char> bytes_of_view(const File& file, const tinygltf::Model& model, int view) {
    const tinygltf::BufferView& found = item_at(file, model.bufferViews, view, "buffer view");
    return std::span(item_at(file, model.buffers, found.buffer, "buffer").data)
        .subspan(found.byteOffset, found.byteLength);
}

glm::dvec4 Accessor::Elements::at(std::size_t place) const {
    if (first == nullptr) return glm::dvec4(0);
    const unsigned char* bytes = first + place * stride;
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<std::int8_t>(bytes, components, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return read_as<std::uint8_t>(bytes, components, normalized);
        case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<std::int16_t>(bytes, components, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return read_as<std::uint16_t>(bytes, components, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return read_as<std::uint32_t>(bytes, components, normalized);
        default: return read_as<float>(bytes, components, false);
    }
}

Accessor::Accessor(const File& file, const tinygltf::Model& model, int index, int least_components)
    : file_(file), index_(index) {
    const tinygltf::Accessor& source = item_at(file, model.accessors, index, "accessor");
    const int components = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type));
    if (components < least_components || components > 4) refuse("has the wrong type");
    count_ = source.count;
    if (count_ > 3 * kMaxTriangles) refuse("is longer than 4,000,000 triangles can need");
    const Elements kind{.type = source.componentType,
                        .components = static_cast<std::size_t>(components),
                        .normalized = source.normalized};
    if (source.bufferView >= 0) dense_ = locate(model, kind, source.bufferView, source.byteOffset, count_);
    if (!source.sparse.isSparse) return;
    const auto& [places, values] = std::tie(source.sparse.indices, source.sparse.values);
    sparse_count_ = static_cast<std::size_t>(source.sparse.count);
    if (sparse_count_ > count_) refuse("has more sparse values than elements");
    sparse_places_ = locate(model, {.type = places.componentType, .components = 1}, places.bufferView,
                            static_cast<std::size_t>(places.byteOffset), sparse_count_);
    sparse_values_ =
        locate(model, kind, values.bufferView, static_cast<std::size_t>(values.byteOffset), sparse_count_);
    if (sparse_count_ > 0 && !(sparse_places_.at(sparse_count_ - 1).x < static_cast<double>(count_)))
        refuse("has a sparse index that is out of range");
}

Accessor::Elements Accessor::locate(const tinygltf::Model& model, Elements kind, int view, std::size_t offset,
                                    std::size_t count) const {
    const std::span<const unsigned char> bytes = bytes_of_view(file_, model, view);
    const std::size_t size = size_of(kind.type) * kind.components;
    if (size == 0) refuse("has an unknown component type");
    const std::size_t stride = model.bufferViews[static_cast<std::size_t>(view)].byteStride;
    kind.stride = stride != 0 ? stride : size;
    if (offset > bytes.size() || (count > 0 && (count - 1) * kind.stride + size > bytes.size() - offset))
        refuse("reaches past the end of its buffer view");
    kind.first = bytes.data() + offset;
    return kind;
}

glm::dvec4 Accessor::at(std::size_t place) const {
    if (place >= count_) refuse("has no element " + std::to_string(place) + ", which an index names");
    // glTF has sparse indices rise.
    for (std::size_t low = 0, high = sparse_count_; low < high;) {
        const std::size_t middle = (low + high) / 2;
        const double found = sparse_places_.at(middle).x;
        if (found == static_cast<double>(place)) return sparse_values_.at(middle);
        if (found < static_cast<double>(place)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return dense_.at(place);
}

void Accessor::refuse(const std::string& cause) const {
    file_.refuse("accessor " + std::to_string(index_) + ' ' + cause);
}

}  // namespace backstep::model
