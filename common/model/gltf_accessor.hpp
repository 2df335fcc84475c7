#pragma once

#include <glm/vec4.hpp>

#include <span>

#include "model/gltf_library.hpp"

namespace backstep::model {

/// A list of numbers or vectors in a glTF file's buffers, which it points into.
class Accessor {
public:
    /// Refuses one that reaches out of its buffer view, or whose elements are too short.
    Accessor(const File& file, const tinygltf::Model& model, int index, int least_components);

    [[nodiscard]] std::size_t size() const { return count_; }
    /// Components that it lacks are zero. Refuses a place that is out of range.
    [[nodiscard]] glm::dvec4 at(std::size_t place) const;

private:
    struct Elements {
        const unsigned char* first = nullptr;  ///< Null: all are zero.
        std::size_t stride = 0;
        int type = 0;
        std::size_t components = 0;
        bool normalized = false;

        [[nodiscard]] glm::dvec4 at(std::size_t place) const;
    };

    [[nodiscard]] Elements locate(const tinygltf::Model& model, Elements kind, int view, std::size_t offset,
                                  std::size_t count) const;
    [[noreturn]] void refuse(const std::string& cause) const;

    const File& file_;
    int index_;
    std::size_t count_ = 0;
    Elements dense_;
    std::size_t sparse_count_ = 0;
    Elements sparse_places_;
    Elements sparse_values_;
};

std::span<const unsigned char> bytes_of_view(const File& file, const tinygltf::Model& model, int view);

}  // namespace backstep::model
