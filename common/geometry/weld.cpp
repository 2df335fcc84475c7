#include "geometry/weld.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/bounds.hpp"
#include "geometry/triangle.hpp"

namespace backstep::geometry {
namespace {

/// A triangle is a sliver if its height is under both: in metres, and as a share of its length.
constexpr float kSliverM = 1e-4F;
constexpr float kSliverShare = 1e-3F;

bool has_area(const std::array<Vec3, 3>& corners) {
    const auto squared = [](Vec3 v) { return glm::dot(v, v); };
    const Vec3 u = corners[1] - corners[0];
    const Vec3 v = corners[2] - corners[0];
    const float length_squared = std::max({squared(u), squared(v), squared(v - u)});
    const float least = std::min(kSliverM * kSliverM, kSliverShare * kSliverShare * length_squared);
    return squared(glm::cross(u, v)) >
           std::max(length_squared * std::max(least, 1e-12F * length_squared), 1e-24F);
}

/// Sorts by a small number first, in linear time, and leaves the few items with one such number to std::sort.
/// `for_each(add)` must call `add(bucket, item)` alike twice. `visit` gets each sorted bucket.
template <class Item, class ForEach, class Visit>
void for_each_bucket(std::size_t buckets, const ForEach& for_each, const Visit& visit) {
    std::vector<std::uint32_t> ends(buckets + 1);
    for_each([&](std::uint32_t bucket, const Item& /*item*/) { ++ends[bucket + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Item> items(ends.back());
    for_each([&](std::uint32_t bucket, const Item& item) { items[ends[bucket]++] = item; });
    std::uint32_t first = 0;
    for (const std::uint32_t end : std::span(ends).first(buckets)) {
        const std::span<Item> bucket(items.data() + first, end - first);
        std::sort(bucket.begin(), bucket.end());
        visit(bucket);
        first = end;
    }
}

/// For each vertex, the first one in the same place.
std::vector<std::uint32_t> weld(std::span<const Vec3> positions_m) {
    struct Vertex {
        std::array<std::uint32_t, 3> bits;
        std::uint32_t index;
        bool operator<(const Vertex& other) const {
            return std::tie(bits[0], bits[1], bits[2], index) <
                   std::tie(other.bits[0], other.bits[1], other.bits[2], other.index);
        }
    };
    const std::size_t buckets = positions_m.size() / 2 + 1;
    const auto for_each = [&](const auto& add) {
        for (std::uint32_t index = 0; index < positions_m.size(); ++index) {
            const Vec3 at_m = positions_m[index] + 0.0F;  // minus zero becomes zero
            const std::array bits{std::bit_cast<std::uint32_t>(at_m.x), std::bit_cast<std::uint32_t>(at_m.y),
                                  std::bit_cast<std::uint32_t>(at_m.z)};
            add(static_cast<std::uint32_t>((hash_bytes(std::as_bytes(std::span(bits))) >> 32) * buckets >>
                                           32),
                {bits, index});
        }
    };
    std::vector<std::uint32_t> firsts(positions_m.size());
    std::iota(firsts.begin(), firsts.end(), 0U);
    for_each_bucket<Vertex>(buckets, for_each, [&](std::span<const Vertex> bucket) {
        for (std::size_t i = 1; i < bucket.size(); ++i) {
            if (bucket[i].bits == bucket[i - 1].bits) firsts[bucket[i].index] = firsts[bucket[i - 1].index];
        }
    });
    return firsts;
}

/// One triangle's use of an edge, in the bucket of that edge's lower vertex.
struct EdgeUse {
    std::uint32_t higher;
    std::uint32_t opposite;
    std::uint32_t number;  ///< Three times the triangle, and which of its edges.

    bool operator<(const EdgeUse& other) const {
        return std::tie(higher, opposite, number) < std::tie(other.higher, other.opposite, other.number);
    }
};

void link(std::span<const EdgeUse> uses, Neighbours& neighbours) {
    std::size_t distinct = 1;
    const EdgeUse* last = &uses.front();
    for (const EdgeUse& use : uses.subspan(1)) {
        if (use.opposite == last->opposite) {
            neighbours.used[use.number / 3] = false;
        } else {
            last = &use;
            ++distinct;
        }
    }
    if (distinct != 2) return;
    neighbours.across[uses.front().number / 3][uses.front().number % 3] = last->opposite;
    neighbours.across[last->number / 3][last->number % 3] = uses.front().opposite;
}

std::vector<std::uint8_t> find_bends(const MeshData& mesh, std::span<const std::uint32_t> welded,
                                     const Neighbours& neighbours) {
    // Around each vertex, the box of the normals, which are all turned to one side.
    std::vector<Bounds> fans(welded.size());
    const auto aligned = [](Vec3 normal, const Bounds& fan) {
        return fan.empty() || glm::dot(normal, fan.centre()) >= 0 ? normal : -normal;
    };
    for (std::size_t triangle = 0; triangle < neighbours.used.size(); ++triangle) {
        if (!neighbours.used[triangle]) continue;
        const std::array corners_m = mesh.corners_m(triangle);
        const Vec3 normal = normal_of(corners_m);
        const auto fan_at = [&](std::size_t corner) -> Bounds& {
            return fans[welded[mesh.triangles[triangle][corner % 3]]];
        };
        for (std::size_t edge = 0; edge < 3; ++edge) {
            fan_at(edge).add(aligned(normal, fan_at(edge)));
            const std::uint32_t across = neighbours.across[triangle][edge];
            const Vec3 outwards = glm::cross(corners_m[(edge + 1) % 3] - corners_m[edge], normal);
            if (across == Neighbours::kOpen ||
                glm::dot(mesh.positions_m[across] - corners_m[edge], outwards) <= 0)
                fan_at(edge) = fan_at(edge + 1) = {Vec3(-1), Vec3(1)};
        }
    }
    std::vector<std::uint8_t> bends(neighbours.used.size());
    for (std::size_t triangle = 0; triangle < bends.size(); ++triangle) {
        if (!neighbours.used[triangle]) continue;
        const Vec3 normal = normal_of(mesh.corners_m(triangle));
        for (const std::uint32_t corner : mesh.triangles[triangle]) {
            const Bounds& fan = fans[welded[corner]];
            bends[triangle] = std::max(bends[triangle],
                                       Triangle::steps_for(glm::length(
                                           glm::abs(aligned(normal, fan) - fan.centre()) + fan.half_size())));
        }
    }
    return bends;
}

}  // namespace

Neighbours::Neighbours(const MeshData& mesh)
    : used(mesh.triangles.size()), across(mesh.triangles.size(), {kOpen, kOpen, kOpen}) {
    for (std::size_t i = 0; i < used.size(); ++i) used[i] = has_area(mesh.corners_m(i));
    const std::vector<std::uint32_t> welded = weld(mesh.positions_m);
    const auto for_each = [&](const auto& add) {
        for (std::uint32_t triangle = 0; triangle < used.size(); ++triangle) {
            if (!used[triangle]) continue;
            const MeshData::Corners& given = mesh.triangles[triangle];
            const std::array corners{welded[given[0]], welded[given[1]], welded[given[2]]};
            for (std::uint32_t edge = 0; edge < 3; ++edge) {
                const std::uint32_t from = corners[edge];
                const std::uint32_t to = corners[(edge + 1) % 3];
                add(std::min(from, to), {std::max(from, to), corners[(edge + 2) % 3], 3 * triangle + edge});
            }
        }
    };
    for_each_bucket<EdgeUse>(welded.size(), for_each, [&](std::span<const EdgeUse> bucket) {
        while (!bucket.empty()) {
            std::size_t count = 1;
            while (count < bucket.size() && bucket[count].higher == bucket[0].higher) ++count;
            link(bucket.first(count), *this);
            bucket = bucket.subspan(count);
        }
    });
    bends = find_bends(mesh, welded, *this);
}

}  // namespace backstep::geometry
