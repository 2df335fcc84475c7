#include "runtime/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

namespace backstep::runtime {
namespace {

spdlog::logger& logger() {
    static spdlog::logger instance = [] {
        spdlog::logger made("backstep", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
        made.set_pattern("%H:%M:%S.%e %^%-7l%$ %v");
        return made;
    }();
    return instance;
}

}  // namespace

void log_info(std::string_view line) {
    logger().log(spdlog::level::info, line);
}

void log_warning(std::string_view line) {
    logger().log(spdlog::level::warn, line);
}

}  // namespace backstep::runtime
