#include "runtime/platform/posix/redirect_calls.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

namespace backstep::runtime {
namespace {

template <class T>
T* at_address(Elf64_Addr address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): ELF has addresses as numbers
}

void redirect_in(const dl_phdr_info& object, const Elf64_Phdr& dynamic,
                 std::span<const Redirection> redirections) {
    std::map<Elf64_Sxword, Elf64_Xword> tags;
    for (const auto* entry = at_address<const Elf64_Dyn>(object.dlpi_addr + dynamic.p_vaddr);
         entry->d_tag != DT_NULL; ++entry)
        tags[entry->d_tag] = entry->d_un.d_val;
    // The loader has made these absolute, except where they are read-only.
    const auto address = [&](Elf64_Sxword tag) {
        return tags[tag] + (tags[tag] < object.dlpi_addr ? object.dlpi_addr : 0);
    };
    const auto page_bytes = static_cast<Elf64_Addr>(getpagesize());
    for (const auto& [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
        for (const Elf64_Rela& import :
             std::span(at_address<const Elf64_Rela>(address(table)), tags[size] / sizeof(Elf64_Rela))) {
            const Elf64_Sym& symbol =
                at_address<const Elf64_Sym>(address(DT_SYMTAB))[ELF64_R_SYM(import.r_info)];
            if (symbol.st_name == 0 || symbol.st_shndx != SHN_UNDEF) continue;
            const std::string_view name = at_address<const char>(address(DT_STRTAB) + symbol.st_name);
            const auto found = std::ranges::find(redirections, name, &Redirection::function);
            const Elf64_Addr slot = object.dlpi_addr + import.r_offset;
            if (found != redirections.end() &&
                mprotect(at_address<void>(slot - slot % page_bytes), page_bytes, PROT_READ | PROT_WRITE) == 0)
                *at_address<void*>(slot) = found->replacement;
        }
    }
}

}  // namespace

void redirect_calls(std::span<const Redirection> redirections) {
    const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* wanted) {
        for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            if (segment.p_type == PT_DYNAMIC)
                redirect_in(*object, segment, *static_cast<std::span<const Redirection>*>(wanted));
        }
        return 0;
    };
    dl_iterate_phdr(visit, &redirections);
}

}  // namespace backstep::runtime
