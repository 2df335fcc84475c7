#include "runtime/platform/disguise.hpp"

namespace backstep::runtime {

void prepare_disguises() {}

void wear(const Disguise& /*disguise*/) {}

std::string_view disguised_function() {
    return {};
}

}  // namespace backstep::runtime
