// The process that we are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace backstep::runtime {

std::uint32_t process_id();
/// The file that is running, even if another has taken its name since. To read or to run, not to show.
std::filesystem::path own_program();
/// That, and the shared library that holds Backstep, if one does.
std::vector<std::filesystem::path> own_code_files();
/// The program of this name in the folder of ours.
std::filesystem::path program_beside_ours(const std::string& name);
/// Where the DejaVu fonts may be: as the large distributions keep them, or on Windows beside the program.
std::vector<std::filesystem::path> own_font_folders();
/// From the program's own name on.
std::vector<std::string> own_arguments();
std::size_t peak_memory_bytes();
/// Such as "glibc 2.36".
std::string c_library_text();

/// Before anything is printed.
void prepare_standard_streams();
/// For `write_all`.
int standard_error_descriptor();
/// False if it cannot be written. What a stop signal finds nobody reading is dropped, or the program would
/// hang in `exit`.
[[nodiscard]] bool flush_standard_output();
/// Shows why a program ends in a box, where it has no standard error: on Windows, after a double click.
void alert_if_unseen(const std::string& title, const std::string& text);

}  // namespace backstep::runtime
