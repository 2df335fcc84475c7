#pragma once

#include <backstep/asset.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

#include "geometry/bounds.hpp"
#include "geometry/triangle.hpp"

namespace backstep::geometry {

/// The contents of a height field asset, which it points into. It makes triangles as they are asked for.
class HeightGrid {
public:
    /// From the first column and row up to, and without, the last.
    struct Cells {
        std::uint32_t first_column;
        std::uint32_t first_row;
        std::uint32_t end_column;
        std::uint32_t end_row;
    };

    HeightGrid() = default;
    /// Checks every value. Throws DecodeError.
    explicit HeightGrid(const Asset& asset);

    [[nodiscard]] std::uint32_t columns() const { return columns_; }
    [[nodiscard]] std::uint32_t rows() const { return rows_; }
    /// Its y is NaN in a hole.
    [[nodiscard]] Vec3 point_m(std::uint32_t column, std::uint32_t row) const {
        return {origin_m_.x + step_m_.x * static_cast<float>(column),
                heights_m_[std::size_t{row} * columns_ + column],
                origin_m_.y + step_m_.y * static_cast<float>(row)};
    }
    [[nodiscard]] Cells cells_under(const Bounds& box) const;
    /// As Surface::across.
    [[nodiscard]] std::optional<Vec3> across(std::uint32_t triangle, std::size_t edge) const;

    /// Calls `visit(triangle)` for each one of the cells that reaches into the range of heights.
    template <class Visit>
    void for_each_triangle(const Cells& cells, float low_m, float high_m, const Visit& visit) const {
        const auto offer = [&](Vec3 a, Vec3 b, Vec3 c, std::uint32_t index) {
            if (!std::isnan(a.y + b.y + c.y) && std::max({a.y, b.y, c.y}) >= low_m &&
                std::min({a.y, b.y, c.y}) <= high_m)
                visit(Triangle{{a, b, c}, index, bends_[index / 2]});
        };
        for (std::uint32_t row = cells.first_row; row < cells.end_row; ++row) {
            for (std::uint32_t column = cells.first_column; column < cells.end_column; ++column) {
                const Vec3 least = point_m(column, row);
                const Vec3 most = point_m(column + 1, row + 1);
                const std::uint32_t index = 2 * (row * (columns_ - 1) + column);
                offer(least, point_m(column, row + 1), most, index);
                offer(least, most, point_m(column + 1, row), index + 1);
            }
        }
    }

private:
    void find_bends();

    std::span<const float> heights_m_;
    std::uint32_t columns_ = 0;
    std::uint32_t rows_ = 0;
    Vec2 origin_m_{};
    Vec2 step_m_{};
    std::vector<std::uint8_t> bends_;  ///< By cell.
};

}  // namespace backstep::geometry
