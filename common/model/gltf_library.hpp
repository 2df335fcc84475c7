#pragma once

#include <tiny_gltf.h>

#include "model/file.hpp"

namespace backstep::model {

/// A .glb or .gltf file, as tinygltf reads it. Every buffer view lies in its buffer; no other index has been
/// checked. Images are not decoded: each has a view, the bytes of its file in `image`, or a plain name in
/// `uri`.
tinygltf::Model parse_gltf(File& file);

/// Refuses an index that is out of range.
template <class Item>
const Item& item_at(const File& file, const std::vector<Item>& items, int index, const char* noun) {
    if (static_cast<std::size_t>(index) >= items.size())
        file.refuse(std::string("there is no ") + noun + ' ' + std::to_string(index));
    return items[static_cast<std::size_t>(index)];
}

/// Null if there is no such member.
inline const tinygltf::Value* member(const tinygltf::Value* object, const std::string& name) {
    return object != nullptr && object->Has(name) ? &object->Get(name) : nullptr;
}
inline const tinygltf::Value* member(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    const auto found = extensions.find(name);
    return found != extensions.end() ? &found->second : nullptr;
}
/// -1 unless it is a whole number.
inline int index_in(const tinygltf::Value* value) {
    return value != nullptr && value->IsInt() ? value->GetNumberAsInt() : -1;
}

}  // namespace backstep::model
