#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace backstep::runtime {

/// A buffered file that is created at once, so that a bad path is found before a match and not after it.
class OutputFile {
public:
    /// An empty path gives a file that discards everything. Throws UsageError.
    explicit OutputFile(std::string path);

    [[nodiscard]] bool is_open() const { return file_ != nullptr; }
    /// Never throws: a full disk does not stop a match. `close` reports it.
    void write(std::string_view text);
    void flush();
    /// Throws if anything could not be written.
    void close();

private:
    std::string path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    int first_error_ = 0;
};

}  // namespace backstep::runtime
