#pragma once

#include <backstep/fields.hpp>

#include <functional>

#include "boundary.hpp"

namespace backstep::capi {

/// What a C game says of its state's bytes.
class Layout {
public:
    static constexpr std::size_t kMaxBytes = std::size_t{16} << 20;
    static constexpr std::size_t kMaxFields = 1 << 16;
    static constexpr int kMaxDepth = 16;

    struct Field {
        std::string name;
        std::uint32_t type = 0;
        std::size_t offset = 0;  ///< In its parent.
        std::size_t size = 0;
        std::size_t count = 0;
        std::vector<Field> fields{};  ///< Also for a vector and a quaternion.
    };

    /// One number of a state. It lasts for a visit.
    struct Scalar {
        const Field& part;  ///< The member of the state that holds it.
        const FieldPath& path;
        std::uint32_t type = 0;
        std::size_t offset = 0;

        [[nodiscard]] FieldValue value_in(std::span<const std::byte> state) const;
        /// Why a snapshot could not hold it; or null.
        [[nodiscard]] const char* problem_in(std::span<const std::byte> state) const;
        /// As a state from `define_game` names it.
        [[nodiscard]] FieldName name() const;
    };

    /// Throws std::invalid_argument, which names the field at fault.
    Layout(const backstep_field* fields, std::size_t count, std::size_t size);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const std::vector<Field>& parts() const { return parts_; }

    void for_each_scalar(std::span<const std::byte> state,
                         const std::function<void(const Scalar&)>& visit) const {
        for_each_difference(state, {}, visit);
    }
    /// It skips at once what has the same bytes in both. With an empty `other`, all differs.
    void for_each_difference(std::span<const std::byte> state, std::span<const std::byte> other,
                             const std::function<void(const Scalar&)>& visit) const;

private:
    std::vector<Field> parts_;
    std::size_t size_;
};

}  // namespace backstep::capi
