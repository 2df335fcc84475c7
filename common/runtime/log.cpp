#include "runtime/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "netcode/text.hpp"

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

bool as_json = false;

void log(spdlog::level::level_enum level, std::string_view line) {
    if (!as_json) {
        logger().log(level, line);
        return;
    }
    // Clean text is valid UTF-8 without control characters, which leaves two to escape.
    std::string escaped;
    for (const char character : netcode::clean_text(line, line.size())) {
        if (character == '"' || character == '\\') escaped += '\\';
        escaped += character;
    }
    logger().log(level, escaped);
}

}  // namespace

void log_as_json() {
    as_json = true;
    logger().set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":"%v"})",
                         spdlog::pattern_time_type::utc);
}

void log_info(std::string_view line) {
    log(spdlog::level::info, line);
}

void log_warning(std::string_view line) {
    log(spdlog::level::warn, line);
}

}  // namespace backstep::runtime
