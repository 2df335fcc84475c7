// Large data that never changes, such as a level's triangles. A state names it by a hash and does not hold
// it, so that no save, hash, repair or desync report touches it. A client downloads it once.
#pragma once

#include <backstep/fields.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace backstep {

/// XXH3, 128 bits, of all of an asset's bytes. It is a record, so a state may hold it.
struct AssetId {
    std::array<std::uint32_t, 4> words{};

    /// 32 hexadecimal digits.
    [[nodiscard]] std::string text() const;
    bool operator==(const AssetId& other) const { return words == other.words; }
    bool operator<(const AssetId& other) const { return words < other.words; }

    static constexpr void fields(auto&& visit, auto&... id) { visit("words", id.words...); }
};

/// Files hold these numbers, so a new kind goes last. `data` is a game's own.
enum class AssetKind : std::uint32_t { data, compound, mesh, height_field, texture, count };

/// Limits on one asset, and on all that one state names.
inline constexpr std::size_t kMaxAssetBytes = std::size_t{120} << 20;
inline constexpr std::size_t kMaxAssets = 4096;
inline constexpr std::size_t kMaxTotalAssetBytes = std::size_t{512} << 20;

class Asset;
using AssetRef = std::shared_ptr<const Asset>;

/// A process holds each distinct asset once, for as long as anything refers to it. Any thread may use one.
class Asset : public std::enable_shared_from_this<Asset> {
public:
    /// It keeps `needs` alive, and they travel with it. Throws std::length_error past kMaxAssetBytes.
    static AssetRef make(AssetKind kind, std::span<const std::byte> contents,
                         std::span<const AssetRef> needs = {});
    /// From untrusted bytes that `bytes` gave. The process must hold what it needs. Throws DecodeError.
    static AssetRef from_bytes(std::vector<std::byte> bytes);
    /// Null unless the process holds it.
    static AssetRef find(const AssetId& id);
    /// For GameState::load, before which Backstep provides all that `list_assets` named. Throws DecodeError.
    static AssetRef require(const AssetId& id);
    /// All that the process holds.
    static std::vector<AssetRef> all();

    Asset(const Asset&) = delete;
    Asset& operator=(const Asset&) = delete;
    ~Asset();

    [[nodiscard]] const AssetId& id() const { return id_; }
    [[nodiscard]] AssetKind kind() const { return kind_; }
    /// Aligned to eight bytes.
    [[nodiscard]] std::span<const std::byte> contents() const { return contents_; }
    [[nodiscard]] std::span<const AssetRef> needs() const { return needs_; }
    /// The kind, the ids of the needs, and the contents.
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    /// Internal. A `Decoded` is made of the asset at the first call, and kept. Each kind has one such type.
    template <class Decoded>
    [[nodiscard]] const Decoded& decoded() const {
        return *static_cast<const Decoded*>(decode([](const Asset& asset) -> std::shared_ptr<const void> {
            return std::make_shared<const Decoded>(asset);
        }));
    }

private:
    Asset(const AssetId& id, std::vector<std::byte> bytes);
    const void* decode(std::shared_ptr<const void> (*make_decoded)(const Asset&)) const;

    AssetId id_;
    std::vector<std::byte> bytes_;
    AssetKind kind_ = AssetKind::data;
    std::span<const std::byte> contents_;
    std::vector<AssetRef> needs_;
    std::size_t depth_ = 0;
    mutable std::mutex decoding_;
    mutable std::shared_ptr<const void> decoded_;
    mutable std::atomic<const void*> ready_ = nullptr;
};

/// These assets and all that they need, each once, and each after its needs.
std::vector<AssetRef> with_needs(std::span<const AssetRef> assets);

}  // namespace backstep
