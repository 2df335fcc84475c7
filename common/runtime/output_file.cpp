#include "runtime/output_file.hpp"

#include <backstep/error.hpp>

#include <cerrno>
#include <system_error>

namespace backstep::runtime {
namespace {

std::string cannot_write(const std::string& path, int error) {
    return "cannot write " + path + ": " + std::generic_category().message(error);
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    if (path_.empty()) return;
    file_.reset(std::fopen(path_.c_str(), "wb"));
    if (!file_) throw UsageError(cannot_write(path_, errno));
}

void OutputFile::write(std::string_view text) {
    if (file_ && first_error_ == 0 && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) {
        first_error_ = errno;
    }
}

void OutputFile::flush() {
    if (file_ && first_error_ == 0 && std::fflush(file_.get()) != 0) first_error_ = errno;
}

void OutputFile::close() {
    if (file_ && std::fclose(file_.release()) != 0 && first_error_ == 0) first_error_ = errno;
    if (first_error_ != 0) throw std::runtime_error(cannot_write(path_, first_error_));
}

}  // namespace backstep::runtime
