#include "geometry/height_grid.hpp"

#include "geometry/contents.hpp"
#include "geometry/surface.hpp"

namespace backstep {
namespace {

using geometry::HeightGrid;

std::optional<Problem> find_problem(std::uint32_t columns, std::span<const float> heights_m, Vec2 size_m) {
    const auto is_side = [](std::size_t count) { return count >= 2 && count <= kMaxHeightFieldSide; };
    if (!is_side(columns) || heights_m.size() % columns != 0 || !is_side(heights_m.size() / columns))
        return Problem{"heights", "must be from 2 to 4097 rows of from 2 to 4097 values"};
    const Vec2 cells(columns - 1, heights_m.size() / columns - 1);
    for (int axis = 0; axis < 2; ++axis) {
        if (!geometry::is_coordinate(size_m[axis], 2 * kMaxCoordinateM) ||
            size_m[axis] < 0.001F * cells[axis])
            return Problem{"size", "must be from 1 mm for each cell to 200000 m"};
    }
    for (const float height_m : heights_m) {
        if (std::fabs(height_m) > kMaxCoordinateM)
            return Problem{"heights", "must be from -100000 to 100000"};
    }
    return {};
}

}  // namespace

HeightGrid::HeightGrid(const Asset& asset) {
    std::span<const std::byte> bytes = asset.contents();
    heights_m_ = take_array<float>(bytes);
    Vec2 size_m{};
    Reader reader(bytes);
    reader(columns_, size_m.x, size_m.y);
    reader.expect_end();
    Reader::require(!find_problem(columns_, heights_m_, size_m), "a height field is malformed");
    rows_ = static_cast<std::uint32_t>(heights_m_.size() / columns_);
    origin_m_ = -0.5F * size_m;
    step_m_ = size_m / Vec2(columns_ - 1, rows_ - 1);
    find_bends();
}

// Two normals differ by no more than the slopes of their triangles do.
void HeightGrid::find_bends() {
    bends_.assign(std::size_t{columns_ - 1} * (rows_ - 1), Triangle::kSharp);
    for (std::size_t row = 1; row + 2 < rows_; ++row) {
        for (std::size_t column = 1; column + 2 < columns_; ++column) {
            const float* const first = &heights_m_[(row - 1) * columns_ + column - 1];
            Vec2 low(kMaxCoordinateM * 2);
            Vec2 high = -low;
            float sum_m = 0;
            for (std::size_t across = 0; across < 4; ++across) {
                for (std::size_t along = 0; along < 3; ++along) {
                    const float* const in_x = first + across * columns_ + along;
                    const float* const in_z = first + along * columns_ + across;
                    const Vec2 rise_m(in_x[1] - in_x[0], in_z[columns_] - in_z[0]);
                    low = glm::min(low, rise_m);
                    high = glm::max(high, rise_m);
                    sum_m += rise_m.x;
                }
            }
            if (std::isnan(sum_m)) continue;
            const float* const own = first + columns_ + 1;
            const Vec2 one_m(own[1] - own[0], own[columns_] - own[0]);
            const Vec2 other_m(own[columns_ + 1] - own[columns_], own[columns_ + 1] - own[1]);
            const Vec2 most_m = glm::max(high - glm::min(one_m, other_m), glm::max(one_m, other_m) - low);
            bends_[row * (columns_ - 1) + column] = Triangle::steps_for(glm::length(most_m / step_m_));
        }
    }
}

HeightGrid::Cells HeightGrid::cells_under(const Bounds& box) const {
    // The allowance covers the rounding of a point's place.
    constexpr float kAllowance = 0.002F;
    const Vec2 last(columns_ - 1, rows_ - 1);
    const auto cell_of = [&](Vec3 at_m, float shift) {
        return glm::uvec2(glm::clamp((Vec2(at_m.x, at_m.z) - origin_m_) / step_m_ + shift, Vec2(0), last));
    };
    const glm::uvec2 first = cell_of(box.low, -kAllowance);
    const glm::uvec2 end = cell_of(box.high, 1 + kAllowance);
    return {first.x, first.y, end.x, end.y};
}

std::optional<Vec3> HeightGrid::across(std::uint32_t triangle, std::size_t edge) const {
    // In columns and rows from the cell's first corner, for each half and each of its edges.
    static constexpr std::array<std::array<int, 2>, 6> kOffsets{
        {{-1, 0}, {1, 2}, {1, 0}, {0, 1}, {2, 1}, {0, -1}}};
    const auto [right, down] = kOffsets[std::size_t{3} * (triangle % 2) + edge];
    const std::uint32_t column = triangle / 2 % (columns_ - 1) + static_cast<std::uint32_t>(right);
    const std::uint32_t row = triangle / 2 / (columns_ - 1) + static_cast<std::uint32_t>(down);
    if (column >= columns_ || row >= rows_) return {};
    const Vec3 at_m = point_m(column, row);
    return std::isnan(at_m.y) ? std::nullopt : std::optional(at_m);
}

std::optional<Problem> build_height_field(const HeightFieldDef& def, AssetRef& out) {
    const StandardFloatMode float_mode;
    if (const auto problem = find_problem(def.columns, def.heights_m, def.size_m)) return problem;
    // A NaN's sign and payload differ between platforms.
    std::vector<float> heights_m = def.heights_m;
    std::ranges::replace_if(
        heights_m, [](float height_m) { return std::isnan(height_m); }, std::bit_cast<float>(0x7FC00000U));
    std::vector<std::byte> contents;
    Writer writer(contents);
    geometry::write_array<float>(writer, heights_m);
    writer(def.columns, def.size_m.x, def.size_m.y);
    AssetRef asset = Asset::make(AssetKind::height_field, contents);
    if (geometry::surface_of(*asset).bounds().empty()) return Problem{"heights", "must not all be holes"};
    out = std::move(asset);
    return {};
}

}  // namespace backstep
